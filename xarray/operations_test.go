package xarray_test

import (
	"fmt"
	"math"
	"sync"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// The expected values are NumPy's.
func TestOperationsPromoteAndComputeAsNumPyDoes(t *testing.T) {
	nan := math.NaN()
	onEachMachine(t, func(t *testing.T) {
		bytes, tenth := xp.From([]uint8{250, 3}), xp.From([]float32{0.1})
		gap := xp.From([]int8{-7, -3, -9}, xp.Split(0).On(0, xp.Host, 0).Sizes(2, 0, 1))
		for want, a := range map[string]*xp.Array{
			"uint8 [4 13]":                      bytes.Add(10),
			"uint8 [7 254]":                     xp.Sub(1, bytes),
			"int64 [260 13]":                    bytes.Add(xp.From(10)),
			"int16 [249 2]":                     bytes.Add([]int8{-1}),
			"float64 [125 1.5]":                 bytes.Mul(float32(0.5)),
			"float64 [0.8333333333333334 0.01]": bytes.Div(300),
			"bool [true true]":                  bytes.Gt(-1).And(bytes.Lt(256)),
			"bool [true]":                       tenth.Eq(0.1),
			"bool [false]":                      tenth.Eq(xp.From(0.1)),
			"complex64 [(0.1+2i)]":              tenth.Add(2i),
			"int64 [3]":                         xp.Add(1, 2),
			"uint8 [36 9]":                      bytes.Pow(2),
			"int64 [1 2 4]":                     xp.Pow(2, xp.Arange(3)),
			"float64 [1.5 -1]":                  xp.Where([]float64{nan, 0}, 1.5, -1),
			"uint8 [0 3]":                       xp.Where(bytes.Gt(9), 0, bytes),
			"uint8 [250 5]":                     bytes.Clip(5, 999),
			"float64 [9.5 3]":                   bytes.Clip(nil, 9.5),
			"float16 [2048 2052]":               xp.From([]int{2048, 2050}, xp.Float16).Add(1).Add(1),
			"float16 [1]":                       xp.Ones(1, xp.Int8).Clip(xp.Ones(1, xp.Uint8), xp.Ones(1, xp.Float16)),
			"uint64 [253]":                      bytes.Sum(),
			"int64 [-189]":                      gap.Prod(),
			"int8 [-3]":                         gap.Max(),
			"float64 [-6.333333333333333]":      gap.Mean(),
			"int64 [2]":                         gap.Lt(-5).Sum(),
			"float32 [NaN]":                     xp.From([]float64{1, 2, 3, nan, 5}, xp.Float32).Min(),
			"complex128 [(2+0.5i)]":             xp.From([]complex128{1 + 2i, 3 - 1i}).Mean(),
			"complex128 [(1+3i)]":               xp.From([]complex128{1 + 2i, 1 + 3i, 9i}).Max(),
			"float16 [100]":                     xp.Full(100, 12288, xp.Float16).Mean(),
			"bfloat16 [12288]":                  xp.Ones(12288, xp.BFloat16).Sum(),
			"float32 [3.3554432e+07]":           xp.Ones(1<<25, xp.Float32).Sum(),
			"bool [false true true]":            xp.From([][]float64{{0, 0, nan}, {0, -1, 1}}).Any(0),
			"bool [true true true]":             xp.Zeros(0, 3).All(0),
			"float64 [1 1 1]":                   xp.Zeros(0, 3).Prod(0),
			"float64 [NaN]":                     xp.Zeros(0).Mean(),
		} {
			prints(t, want, a.DType(), a.Values())
		}
	})
}

func TestMisuseNamesItsFaultAndChangesNothing(t *testing.T) {
	a := xp.Arange(20, xp.Uint8).Eval()
	before := a.Overview()
	var none *xp.Array
	refuses(t, func() { a.Add(xp.Ones(3)) }, "Add", "[20]", "[3]")
	refuses(t, func() { a.Add(300) }, "300", "uint8")
	refuses(t, func() { a.Add("1") }, "string")
	refuses(t, func() { a.Add(none) }, "nil")
	refuses(t, func() { none.Sum() }, "Sum", "nil")
	refuses(t, func() { a.Div(2).And(1) }, "And", "float64")
	refuses(t, func() { xp.Arange(3).Pow(-1) }, "negative", "-1")
	refuses(t, func() { xp.Pow(2, xp.Arange(3, -3, -1)) }, "negative", "-2")
	refuses(t, func() { a.Sum(1) }, "axis 1", "[20]")
	refuses(t, func() { a.Sum(0, -1) }, "repeated")
	refuses(t, func() { a.Slice(":0").Max() }, "no elements")
	refuses(t, func() { a.Slice(-21) }, "-21", "20")
	refuses(t, func() { a.Slice(1.5) }, "1.5")
	refuses(t, func() { a.Slice(a) }, "Take")
	refuses(t, func() { a.Transpose(0, 1) }, "[0 1]")
	refuses(t, func() { a.Reshape(3, -1) }, "20", "[3 -1]")
	refuses(t, func() { a.Reshape(-1, -1) }, "more than one")
	refuses(t, func() { a.Set([]int{1, 2}) }, "[2]", "[20]")
	refuses(t, func() { a.Set(-1) }, "-1")
	refuses(t, func() { a.Set([]int{256}) }, "256")
	refuses(t, func() { a.Set(a.Mul(1i)) }, "imaginary")
	refuses(t, func() { a.Take([]int{1, -21, 99}) }, "-21", "20")
	refuses(t, func() { a.Take([]uint64{math.MaxUint64}) }, "18446744073709551615")
	refuses(t, func() { a.Take([]float64{1}) }, "float64")
	refuses(t, func() { a.Take(a.Gt(3)) }, "Filter")
	refuses(t, func() { a.Take([]int{1}, 0, 0) }, "one axis")
	refuses(t, func() { a.Put(xp.From([]int{1, 2, 3, 77}), 0) }, "77")
	refuses(t, func() { a.Put([]int{1, 2}, []int{1, 2, 3}) }, "[3]", "[2]")
	refuses(t, func() { a.Filter(a) }, "uint8")
	refuses(t, func() { a.Filter(xp.Ones(3, xp.Bool)) }, "[3]", "[20]")
	refuses(t, func() { a.SetWhere(a.Gt(16), a) }, "selects 3", "[20]", "Where")
	refuses(t, func() { a.Int() }, "[20]")
	refuses(t, func() { a.At(1, 2) }, "[1 2]")
	refuses(t, func() { a.Div(0).Ints() }, "NaN")
	refuses(t, func() { a.Mul(1i).Float64s() }, "imaginary")
	refuses(t, func() { a.Sum().Len() }, "no axes")
	refuses(t, func() { xp.AllClose(a, a, -1) }, "-1")
	same(t, "the table", a.Overview(), before)
	same(t, "Configure after an array fails", xp.Configure("cpu:2") != nil, true)
}

func TestTryPassesOtherPanicsOn(t *testing.T) {
	defer func() { same(t, "the panic", recover(), any("mine")) }()
	t.Error(xp.Try(func() { panic("mine") }))
}

func TestEqualAndAllClose(t *testing.T) {
	a := xp.From([]float64{1, math.Inf(1), 1e-9})
	b := xp.From([]float64{1 + 1e-6, math.Inf(1), 0}, xp.On(1))
	prints(t, "true false false", xp.Equal(a, a.Reshard(xp.On(2))), xp.Equal(a, b), xp.Equal(a, a.Slice("None")))
	prints(t, "true false false", xp.AllClose(a, b), xp.AllClose(a, b, 1e-7), xp.AllClose(a, b, 1e-5, 0))
	prints(t, "false false", xp.AllClose(a.Neg(), b, 1e9), xp.AllClose(a.Mul(math.NaN()), a.Mul(math.NaN())))
	prints(t, "false true", xp.Equal(xp.From(-1), xp.From(uint64(math.MaxUint64))), xp.Equal(xp.Zeros(0), xp.Zeros(0)))
}

func TestPrintingShowsNumPysTextAndCostsNothing(t *testing.T) {
	m, sum := xp.Arange(4000).Reshape(100, 40).Reshard(xp.Split(0, 1)), xp.Arange(5).Sum()
	var text string
	s := xp.Measure(func() { text = fmt.Sprintf("%v\n%.1f %v", m.Slice("::-1"), sum, (*xp.Array)(nil)) })
	same(t, "the text", text, `[[3960 3961 3962 ... 3997 3998 3999]
 [3920 3921 3922 ... 3957 3958 3959]
 [3880 3881 3882 ... 3917 3918 3919]
 ...
 [  80   81   82 ...  117  118  119]
 [  40   41   42 ...   77   78   79]
 [   0    1    2 ...   37   38   39]]
10.0 <nil>`)
	prints(t, "0 0 0 Partial", s.Moved+s.HostMoved+s.Overhead, s.Kernels, len(s.Transfers), sum.Blocks()[0].State)
}

func TestEachOperationIsAtomic(t *testing.T) {
	a := xp.Zeros(1000, xp.Int64)
	var group sync.WaitGroup
	for worker := range 8 {
		group.Go(func() {
			for step := range 50 {
				a.Set(worker*100 + step)
				if seen := a.Slice("::-1").Add(0).Reshard(xp.On(worker % 4)); seen.Min().Int() != seen.Max().Int() {
					t.Errorf("a write was seen half done: %v", seen)
				}
				xp.Measure(func() { a.Shuffle() })
			}
		})
	}
	group.Wait()
}
