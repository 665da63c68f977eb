package xarray_test

import (
	"math"
	"slices"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func TestStatisticsHaveNumPysDTypes(t *testing.T) {
	for dtype, want := range map[xp.DType]string{
		xp.Bool:      "float64 float64 float64 int64 int64 [1 1 2] 1",
		xp.Uint8:     "float64 float64 float64 uint64 uint64 [1 1 2] 1",
		xp.BFloat16:  "bfloat16 bfloat16 bfloat16 bfloat16 bfloat16 [1 1 2] 1",
		xp.Complex64: "float32 float32 float32 complex64 complex64 [1 1 2] 1",
	} {
		a := xp.From([]int{1, 0, 1}).AsType(dtype)
		prints(t, want, a.Var().DType(), a.Std().DType(), a.Norm().DType(), a.CumSum().DType(), a.CumProd().DType(),
			a.CumSum().Real().Ints(), a.ArgMin().Int())
	}
}

func TestVarianceIsStableAtALargeOffset(t *testing.T) {
	steps := xp.Arange(1000).Mod(4)
	prints(t, "1.25 1.25 1.25", steps.Add(1e12).Var().Float(), steps.Add(1e7).AsType(xp.Float32).Var().Float(), steps.Add(1<<40).Var().Float())
	prints(t, "2.5", xp.Complex(steps.Add(1e9), steps.Sub(1e9)).Var().Float())
	// The squares overflow the dtype, and the results do not.
	half := xp.From([]float64{-3000, 4000}, xp.Float16)
	prints(t, "3500 5000 5", half.Std().Float(), half.Norm().Float(), xp.From([]complex128{3i, 4}).Norm().Float())
	prints(t, "NaN NaN 0", xp.Zeros(0).Var().Float(), xp.From([]float64{1, math.Inf(1)}).Std().Float(), xp.Zeros(0).Norm().Float())
}

func TestExtremesAtTheLimitsOfTheirDTypes(t *testing.T) {
	nan, inf, minusZero := math.NaN(), math.Inf(1), math.Copysign(0, -1)
	for _, c := range []struct {
		values any
		want   string
	}{
		{[]float64{0, minusZero, 0, minusZero}, "0 0"},
		{[]float64{minusZero, 0, minusZero, 0}, "0 0"},
		{[]float64{inf, -inf, nan, nan}, "2 2"},
		{[]float64{inf, inf}, "0 0"},
		{[]int64{math.MaxInt64 - 1, math.MaxInt64, math.MinInt64 + 1, math.MinInt64}, "3 1"},
		{[]uint64{math.MaxUint64 - 1, math.MaxUint64, 1 << 63}, "2 1"},
		{[]complex128{1 + 2i, 1 + 3i, 1 + 1i, 1 + 3i}, "2 1"},
		{[]complex128{1, 5, complex(2, nan), complex(nan, 0)}, "2 2"},
	} {
		for _, l := range []xp.Layout{xp.Cyclic(0, 1).On(2, 0, 1), xp.On(1)} {
			a := xp.From(c.values, l)
			prints(t, c.want, a.ArgMin().Int(), a.ArgMax().Int())
		}
	}
	prints(t, "0 [3]", xp.From(3).ArgMax(0).Int(), xp.From(3).CumSum(-1).Ints())
	refuses(t, func() { xp.Ones(2, 2).ArgMax(0, 1) }, "ArgMax", "one axis")
	refuses(t, func() { xp.Ones(2, 0).ArgMin(1) }, "ArgMin", "no elements")
	refuses(t, func() { xp.Ones(2).CumSum(1) }, "CumSum", "axis 1 is out of range")
}

func TestScansAreWideAndKeepTheirZeros(t *testing.T) {
	prints(t, "12288", xp.Ones(12288, xp.Float16).CumSum().At(-1))
	prints(t, "[-0 -0]", xp.Full(math.Copysign(0, -1), 2, xp.On(0)).CumSum().Float64s())
	// The product of any block but the first is infinite.
	prints(t, "false", xp.Arange(10000, xp.Float64).CumProd().Any().Bool())
}

func TestAScanMovesOnlyTheTotalsOfBlocks(t *testing.T) {
	for _, c := range []struct {
		layout xp.Layout
		moved  int64
	}{{xp.Split(0), 3 * 3 * 8}, {xp.Split(1), 0}, {xp.Replicated(), 0}, {xp.Cyclic(0, 2), 1999 * 3 * 8}} {
		a := xp.Ones(4000, 3, xp.Float32, c.layout).Eval()
		var sums *xp.Array
		stats := xp.Measure(func() { sums = a.CumSum(0) })
		same(t, c.layout.String(), []int64{stats.Moved, stats.HostMoved}, []int64{c.moved, 0})
		same(t, "the sums", xp.Equal(sums.Slice(":, 2"), xp.Arange(1, 4001)), true)
	}
}

func TestAddAtMovesSumsOrValuesWhicheverAreFewer(t *testing.T) {
	points, labels := xp.Ones(40000, 3).Eval(), xp.Arange(40000).Mod(5).Eval()
	sums := xp.Zeros(5, 3, xp.Replicated()).Eval()
	same(t, "bytes of sums", xp.Measure(func() { sums.AddAt(labels, points) }).Moved, int64(2*3*5*3*8))
	prints(t, "8000 8000", sums.Min().Float(), sums.Max().Float())

	index := xp.From([]int{39999, 39999}, xp.On(0))
	values := xp.Ones(2, 3, xp.On(0)).Eval()
	same(t, "bytes of values", xp.Measure(func() { points.AddAt(index, values) }).Moved, int64(2*3*8))
	prints(t, "[1 3] 1", points.Slice("-2:, 0").Ints(), points.Blocks()[0].Version)
}

func TestAddAtGivesAllReplicasTheSameBits(t *testing.T) {
	for _, rows := range []int{3, 6000} {
		a, values := xp.Zeros(rows, xp.Replicated()), xp.Randn(20000, xp.Seeded(1))
		a.AddAt(xp.RandInt(0, int64(rows), 20000, xp.Seeded(2)), values)
		for i := range 4 {
			same(t, "a replica", a.Block(i).Copy().Float64s(), a.Float64s())
		}
		same(t, "the total", xp.AllClose(a.Sum(), values.Sum()), true)
	}
}

func TestAddAtInEachKindOfDType(t *testing.T) {
	for _, n := range []int{2, 300} { // the values go to their rows, or the sums do
		index := xp.Ones(n, xp.Uint8)
		prints(t, "[false true false]", xp.Zeros(3, xp.Bool).AddAt(index, true).Bools())
		same(t, "int8 wraps", xp.Zeros(3, xp.Int8).AddAt(index, 100).Ints()[1], int(int8(100*n)))
		same(t, "complex", xp.Zeros(3, xp.Complex64).AddAt(index, 1+2i).Complex128s()[1], complex(float64(n), float64(2*n)))
		same(t, "float16", xp.Full(2048, 3, xp.Float16).AddAt(index, xp.Ones(n, xp.Int32)).At(1), float64(2048+n))
		prints(t, "-0", xp.Full(math.Copysign(0, -1), 3).AddAt(index, 1).At(0))
	}
	a := xp.From([]int{1, 1, 0})
	prints(t, "[1 3 0]", a.AddAt(a, a).Ints())
}

func TestARefusedAddAtChangesNothing(t *testing.T) {
	a := xp.Arange(3, xp.Int8)
	refuses(t, func() { a.AddAt([]int{0, 3}, 1) }, "AddAt", "3 is out of range")
	refuses(t, func() { a.AddAt([]uint64{math.MaxUint64}, 1) }, "18446744073709551615")
	refuses(t, func() { a.AddAt([]float64{0}, 1) }, "not of integers")
	refuses(t, func() { a.AddAt([]int{0, 1}, []int{1, 2, 3}) }, "does not broadcast")
	refuses(t, func() { a.AddAt([]int{0}, 0.5) }, "float64", "int8")
	refuses(t, func() { a.AddAt([]int{0}, 300) }, "300 is out of range for int8")
	prints(t, "[0 1 2]", a.Ints())
}

func TestCountsRefuseWhatHasNoBins(t *testing.T) {
	refuses(t, func() { xp.From([]int8{3, -2}).BinCount(0) }, "BinCount", "-2 is negative")
	refuses(t, func() { xp.From([]int{1 << 50}).BinCount(0) }, "1125899906842624 is too large")
	refuses(t, func() { xp.From([]uint64{math.MaxUint64}).BinCount(0) }, "18446744073709551615 is too large")
	refuses(t, func() { xp.Arange(3).BinCount(-1) }, "-1 is negative")
	refuses(t, func() { xp.Arange(3).BinCount(math.MaxInt) }, "too large")
	refuses(t, func() { xp.Ones(3).BinCount(0) }, "float64", "Histogram")
	refuses(t, func() { xp.Ones(2, 2, xp.Int64).BinCount(0) }, "[2 2]")
	refuses(t, func() { xp.Ones(3).Histogram(0, 0, 1) }, "Histogram", "one bin or more")
	refuses(t, func() { xp.Ones(3).Histogram(2, 1, 0) }, "backwards")
	refuses(t, func() { xp.Ones(3).Histogram(2, 0, math.Inf(1)) }, "not finite")
	refuses(t, func() { xp.Ones(3, xp.Float16).Histogram(5000, 0, 1) }, "too many", "float16")
}

func TestAHistogramCountsEachEdgeInTheBinThatItBegins(t *testing.T) {
	for _, dtype := range []xp.DType{xp.Float16, xp.Float32, xp.Float64} {
		for _, bins := range []int{1, 7, 10, 49, 300} {
			edges := xp.Linspace(-0.3, 1.9, bins+1).AsType(dtype)
			same(t, "the counts", edges.Histogram(bins, -0.3, 1.9).Ints(), append(slices.Repeat([]int{1}, bins-1), 2))
		}
	}
	below := xp.Linspace(-0.3, 1.9, 50).Float64s()
	for i, edge := range below {
		below[i] = math.Nextafter(edge, -1)
	}
	same(t, "just below the edges", xp.From(below).Histogram(49, -0.3, 1.9).Ints(), slices.Repeat([]int{1}, 49))
	prints(t, "[1 1]", xp.From([]float64{math.NaN(), math.Inf(1), math.Inf(-1), 1.5, 2, 2.6}).Histogram(2, 2, 2).Ints())
}

func TestStatisticsOfAnArrayThatNoDeviceHolds(t *testing.T) {
	const n = 200_000
	on(t, 8, 1<<20)
	a := xp.Arange(n).Eval()
	prints(t, "199999 0 57735 [100000 100000]", a.ArgMax().Int(), a.ArgMin().Int(), a.Std().Int(), a.Histogram(2, 0, n).Ints())
	same(t, "short rows", a.Reshape(-1, 4).Mod(3).ArgMax(1).BinCount(0).Ints(), []int{16666, 16667, 16667})
	same(t, "the last sum", a.CumSum().Slice(-1).Int(), n*(n-1)/2)
	counts := a.BinCount(0)
	prints(t, "200000 1 1", counts.Len(), counts.Min().Int(), counts.Max().Int())
	prints(t, "[1 200001]", counts.AddAt(xp.Full(-1, n), 1).Slice("-2:").Ints())
	prints(t, "[9999900000 10000000000]", xp.Zeros(2, xp.Int64).AddAt(a.Mod(2), a).Ints())
}

func TestStatisticsInsideATask(t *testing.T) {
	a, sums := xp.Arange(8), xp.Zeros(2, xp.Int64)
	task := xp.Spawn(func(task *xp.Task) {
		own := task.Local(a)
		task.Local(sums).AddAt(own.Mod(2), own.CumSum()).AddAt([]int{0}, own.ArgMax())
	}, xp.In(a), xp.InOut(sums), xp.Place(2))
	same(t, "the task's error", task.Wait(), nil)
	prints(t, "[41 50] Modified", sums.Ints(), sums.StateOn(2))
}

func TestLongSumsOfFloat64StayClose(t *testing.T) {
	const n = 1 << 20
	for _, a := range []*xp.Array{xp.Full(0.1, n, 1, xp.On(0)), xp.Full(0.1, n, 4, xp.On(0)).Eval()} {
		if got := a.Sum(0).At(0); math.Abs(got/(0.1*n)-1) > 1e-14 {
			t.Errorf("the sum of shape %v is %v", a.Shape(), got)
		}
	}
}
