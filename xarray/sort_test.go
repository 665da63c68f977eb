package xarray_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/internal/intmath"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// eachRowOf applies f to each row of values along an axis. Its results, of that length, are the rows of the answer.
func eachRowOf[T any](values, shape []int, axis, length int, f func(row []int) []T) []T {
	outer, inner := size(shape[:axis]), size(shape[axis+1:])
	answer := make([]T, outer*length*inner)
	for n := range outer * inner {
		row := make([]int, shape[axis])
		for i := range row {
			row[i] = values[(n/inner*len(row)+i)*inner+n%inner]
		}
		for i, v := range f(row)[:length] {
			answer[(n/inner*length+i)*inner+n%inner] = v
		}
	}
	return answer
}

func rising(row []int) []int { return slices.Sorted(slices.Values(row)) }

// stableOrder returns the indices that sort a row that is multiplied by sign.
func stableOrder(sign int) func(row []int) []int {
	return func(row []int) []int {
		order := intmath.Counting(len(row))
		slices.SortFunc(order, func(i, j int) int { return cmp.Or(sign*cmp.Compare(row[i], row[j]), i-j) })
		return order
	}
}

// quartileOf returns quantile quarters/4 of a row, which is exact.
func quartileOf(quarters int) func(row []int) []float64 {
	return func(row []int) []float64 {
		row, rank := rising(row), (len(row)-1)*quarters
		return []float64{float64(row[rank/4]*(4-rank%4)+row[(rank+3)/4]*(rank%4)) / 4}
	}
}

// checkOrders holds every operation on a against brute force.
func checkOrders(t reporter, a *xp.Array, axis, k, quarters int) {
	t.Helper()
	values, shape, in := a.Ints(), a.Shape(), " of "+where(a)
	same(t, "Unique"+in, a.Unique().Ints(), append([]int{}, slices.Compact(rising(values))...))
	if len(values) > 0 {
		same(t, "Quantile"+in, a.Quantile(float64(quarters)/4).Float64s(), quartileOf(quarters)(values))
		same(t, "Median"+in, a.Median(xp.KeepDims).Float64s(), quartileOf(2)(values))
	}
	if len(shape) == 0 {
		return
	}
	sorted, order := a.Sort(axis), a.ArgSort(axis)
	same(t, "Sort"+in, sorted.Ints(), eachRowOf(values, shape, axis, shape[axis], rising))
	same(t, "ArgSort"+in, order.Ints(), eachRowOf(values, shape, axis, shape[axis], stableOrder(1)))
	same(t, "the blocks", []string{where(sorted), where(order)}, []string{where(a), where(a)})
	same(t, "the layout", sorted.Layout().String(), a.Layout().String())
	if shape[axis] > 0 {
		same(t, "Median along an axis"+in, a.Median(axis).Float64s(), eachRowOf(values, shape, axis, 1, quartileOf(2)))
		kept := a.Quantile(float64(quarters)/4, axis, xp.KeepDims)
		same(t, "Quantile along an axis"+in, kept.Float64s(), eachRowOf(values, shape, axis, 1, quartileOf(quarters)))
		same(t, "its shape", kept.Shape(), a.Sum(axis, xp.KeepDims).Shape())
	}
	last := len(shape) - 1
	k = min(k, shape[last])
	best, places := a.TopK(k)
	same(t, "TopK's indices"+in, places.Ints(), eachRowOf(values, shape, last, k, stableOrder(-1)))
	same(t, "TopK"+in, best.Ints(), eachRowOf(values, shape, last, k, func(row []int) []int {
		row = rising(row)
		slices.Reverse(row)
		return row
	}))
	same(t, "the operand", a.Ints(), values)
}

func TestOrdersAgreeWithBruteForceOnAnyLayoutAndView(t *testing.T) {
	onEachMachine(t, rapid.MakeCheck(func(t *rapid.T) {
		shape := drawShape(t)
		if len(shape) > 0 && len(shape) < 3 && rapid.IntRange(0, 4).Draw(t, "long") == 4 {
			shape[len(shape)-1] = 101
		}
		m := drawView(t, drawArray(t, shape, -3, rapid.SampledFrom([]int{-2, 3, 99}).Draw(t, "highest")))
		axis := rapid.IntRange(0, max(0, len(m.shape)-1)).Draw(t, "axis")
		checkOrders(t, m.Array, axis, rapid.IntRange(0, 9).Draw(t, "k"), rapid.IntRange(0, 4).Draw(t, "quarters"))
	}))
}

func TestOrdersOfLongSplitRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, draw := range map[string]func(i int) int{
		"distinct":     func(int) int { return random.IntN(1 << 40) },
		"mostly equal": func(int) int { return random.IntN(100) / 98 * random.IntN(9) },
		"falling":      func(i int) int { return -i / 3 },
	} {
		values := make([]int, 2*4100)
		for i := range values {
			values[i] = draw(i)
		}
		for _, a := range []*xp.Array{
			xp.From(values, xp.Split(0).Sizes(5000, 0, 1, 3199)), xp.From(values, xp.Cyclic(0, 16)),
			xp.From(values, 2, 4100, xp.Split(1)), xp.From(values, 4100, 2, xp.Split(0, 1)),
			xp.From(values, 2, 4100, xp.IndexMap(map[int][]string{0: {"0", "1, ::2"}, 1: {"1, 1::2"}})),
		} {
			t.Run(name, func(t *testing.T) { checkOrders(t, a, slices.Index(a.Shape(), slices.Max(a.Shape())), 7, 1) })
		}
	}
}

// Arrays of this size are sifted by the bounds that a sample gives, which some of these mislead.
func TestRanksOfLargeArrays(t *testing.T) {
	const n, k = 517 * 509, 300
	steps := func() *xp.Array { return xp.Arange(n) }
	scrambled, sampled := xp.From(rand.New(rand.NewPCG(3, 4)).Perm(n)), steps().Mod(64).Eq(0)
	for name, a := range map[string]*xp.Array{
		"repeats":      scrambled.FloorDiv(5).Sub(25_000).AsType(xp.Int16),
		"unsigned":     scrambled.AsType(xp.Uint32).Reshard(xp.Replicated()),
		"a matrix":     scrambled.AsType(xp.Float32).Reshape(517, 509),
		"two values":   scrambled.Mod(2).AsType(xp.Uint8),
		"two NaNs":     xp.Where(steps().Mod(200_000).Eq(7), math.NaN(), scrambled.AsType(xp.Float32)),
		"high samples": xp.Where(sampled, scrambled.Add(n), scrambled).AsType(xp.Int32),
	} {
		sorted := a.Reshape(n).Sort().Float64s()
		for _, quarters := range []int{0, 2, 4} {
			want := sorted[(n-1)*quarters/4] + 0*sorted[n-1]
			prints(t, fmt.Sprint(name, want), fmt.Sprint(name, a.Quantile(float64(quarters)/4).Float()))
		}
		same(t, "the median's shape", a.Median(xp.KeepDims).Shape(), a.Sum(xp.KeepDims).Shape())
		if a.NDim() > 1 {
			continue
		}
		best, places := a.TopK(k)
		rowBest, rowPlaces := a.ExpandDims(0).TopK(k) // which is not sifted
		prints(t, fmt.Sprint(name, rowBest.Float64s(), rowPlaces.Ints()), fmt.Sprint(name, best.Float64s(), places.Ints()))
	}
	best, places := scrambled.TopK(k)
	short, _ := xp.Arange(1000).TopK(k)
	same(t, "the blocks", []string{where(best), where(places)}, []string{where(short), where(short)})
}

func TestSearchSortedAgreesWithBruteForce(t *testing.T) {
	onEachMachine(t, rapid.MakeCheck(func(t *rapid.T) {
		elements := rising(rapid.SliceOfN(rapid.IntRange(-5, 5), 0, 20).Draw(t, "elements"))
		shape := []int{len(elements)}
		sorted := xp.From(elements, drawLayout(t, shape), rapid.SampledFrom([]xp.DType{xp.Int64, xp.Int8}).Draw(t, "dtype"))
		values, want := drawView(t, drawArray(t, drawShape(t), -6, 6)), []int{}
		for _, v := range values.values() {
			at, _ := slices.BinarySearch(elements, v)
			want = append(want, at)
		}
		found := sorted.SearchSorted(values.Array)
		same(t, "the indices in "+where(sorted), found.Ints(), want)
		same(t, "the blocks", where(found), where(values.Array))
		same(t, "those of a slice", sorted.SearchSorted(values.values()).Ints(), want)
	}))
}

// The expected values are NumPy's.
func TestOrdersOfSpecialValues(t *testing.T) {
	nan, inf, minusZero := math.NaN(), math.Inf(1), math.Copysign(0, -1)
	for _, dtype := range []xp.DType{xp.BFloat16, xp.Float32} {
		a := xp.From([]float64{0, math.Copysign(nan, -1), inf, minusZero, nan, -inf, 0, -2}, dtype)
		prints(t, "[-Inf -2 0 -0 0 +Inf NaN NaN] [5 7 0 3 6 2 1 4]", a.Sort().Float64s(), a.ArgSort().Ints())
		best, places := a.TopK(5)
		prints(t, "[NaN NaN +Inf 0 -0] [1 4 2 0 3]", best.Float64s(), places.Ints())
		prints(t, "[-Inf -2 0 +Inf NaN] [6 2 5]", a.Unique().Float64s(), a.Sort().SearchSorted([]float64{nan, minusZero, inf}).Ints())
		prints(t, "NaN [NaN +Inf NaN -1]", a.Quantile(0).Float(), a.Reshape(4, 2).Median(1).Float64s())
	}
	z := xp.From([]complex128{complex(nan, nan), complex(nan, 1), complex(2, nan), 3 - 1i, complex(1, nan), 3 - 2i, complex(nan, 0), 3 - 1i})
	prints(t, "[5 3 7 4 2 6 1 0] [(3-2i) (3-1i) (1+NaNi)]", z.ArgSort().Ints(), z.Unique().Complex128s())
	prints(t, "[(2.5+2i)]", xp.From([]complex128{3, 1, 2 + 4i, 9}).Median().Complex128s())
	prints(t, "[3 2 0 1]", xp.From([]uint64{1 << 63, math.MaxUint64, 1<<63 - 1, 0}).ArgSort().Ints())
	prints(t, "[false true] 0.5", xp.From([]bool{true, false, true}).Unique().Bools(), xp.From([]bool{true, false}).Median().Float())
	prints(t, "9.223372036854776e+18", xp.From([]int{math.MaxInt, math.MaxInt}).Median().Float())
	prints(t, "-0.5", xp.From([]int8{127, -128}).Quantile(0.5).Float())
	prints(t, "60000 NaN", xp.From([]float64{60000, 60000}, xp.Float16).Median().Float(), xp.Zeros(0).Median().Float())
	tenths := xp.From([]float32{0.1, 0.7})
	prints(t, "0.28 float32", tenths.Quantile(0.3).Values().([]float32)[0], tenths.Quantile(0.3).DType())
	prints(t, "2 [] 1", tenths.SearchSorted(0.7), tenths.SearchSorted(0.7).Shape(), xp.From([]int8{1}).SearchSorted(300))
}

func TestOrdersOfPendingPartialAndStaleArrays(t *testing.T) {
	m := xp.Arange(48).Mul(7).Mod(11).Reshape(4, 12)
	for _, a := range []func() *xp.Array{
		func() *xp.Array { return m.Neg() },
		func() *xp.Array { return m.Sum(0) },
		func() *xp.Array { return m.Copy().Acquire(2) },
		func() *xp.Array { return m.Copy().Evict(1) },
		func() *xp.Array { return m.Slice(1).BroadcastTo(3, 12) },
	} {
		values, shape := a().Ints(), a().Shape()
		same(t, "Sort", a().Sort(0).Ints(), eachRowOf(values, shape, 0, shape[0], rising))
		same(t, "Unique", a().Unique().Ints(), slices.Compact(rising(values)))
		same(t, "SearchSorted", xp.Arange(-99, 99).SearchSorted(a()).Sub(99).Ints(), values)
		checkOrders(t, a(), 0, 2, 3)
	}
}

func TestOrdersInsideATaskStayOnItsDevice(t *testing.T) {
	a := xp.From([]int{5, 2, 7, 2, 1})
	var sorted, median *xp.Array
	task := xp.Spawn(func(task *xp.Task) { sorted, median = task.Local(a).Sort(), task.Local(a).Median() }, xp.In(a), xp.Place(2))
	same(t, "the task's error", task.Wait(), nil)
	prints(t, "[1 2 2 5 7] 2[0:5] 2 2[]", sorted.Ints(), where(sorted), median.Float(), where(median))
}

func TestOrdersMoveLittle(t *testing.T) {
	moved := func(f func()) int64 { return xp.Measure(f).Moved }
	rows, long := xp.Rand(400, 50).Eval(), xp.Rand(20_000).Eval()
	same(t, "whole rows", moved(func() { rows.Sort(); rows.ArgSort(); rows.TopK(3); rows.Median(1) }), 0)
	equal, ordered := xp.Ones(20_000).Eval(), long.Sort()
	same(t, "what is in order", moved(func() { equal.Sort(); equal.ArgSort(); ordered.Sort() }), 0)
	for what, c := range map[string]struct {
		f    func()
		most int64
	}{
		"Sort":           {func() { long.Sort() }, long.Bytes() * 8 / 10},
		"TopK":           {func() { long.TopK(5) }, 2 * 4 * 5 * (8 + 4)},
		"Median":         {func() { long.Median() }, 3 * 3 * 8},
		"Unique":         {func() { equal.Unique() }, 4 * 8},
		"a short search": {func() { ordered.Slice("::2000").SearchSorted(long) }, 3 * 10 * 8},
		"SearchSorted":   {func() { ordered.SearchSorted(long) }, long.Bytes() * 8 / 10},
	} {
		if s := xp.Measure(c.f); s.Moved > c.most || s.HostMoved > 0 {
			t.Errorf("%s moved %d bytes, and %d through the host; want %d at most, and none", what, s.Moved, s.HostMoved, c.most)
		}
	}
}

func TestOrdersOfAnArrayThatNoDeviceCanHold(t *testing.T) {
	const n = 240_000 // 1.9 MB
	on(t, 8, 1<<20)
	for _, kinds := range []int{n, 3} {
		a := xp.Arange(n).Mul(48271).Mod(n).FloorDiv(n / kinds).Eval()
		same(t, "Sort", xp.Equal(a.Sort(), xp.Arange(n).FloorDiv(n/kinds)), true)
		same(t, "ArgSort", a.ArgSort().Slice(0).Int(), 0)
		same(t, "Median", a.Median().Float(), float64(kinds-1)/2)
		same(t, "Unique", a.Unique().Size(), kinds)
		best, _ := a.TopK(1)
		same(t, "TopK", best.Int(), kinds-1)
		same(t, "SearchSorted", xp.Equal(xp.Arange(n).SearchSorted(a), a), true)
	}
}

// A fifth of the elements tie with the one that is sought, and all of those lie on one device.
func TestASieveThatLacksRoomGivesWayToASort(t *testing.T) {
	const n, devices = 1<<18 + 77, 5
	on(t, devices, 28*n/devices)
	a := xp.Arange(n).Mul(devices).FloorDiv(n).AsType(xp.Float64).Eval()
	same(t, "Median", a.Median().Float(), 2.0)
	on(t, devices, 36*n/devices)
	a = xp.Arange(n).Mul(devices).FloorDiv(n).AsType(xp.Float64).Eval()
	best, places := a.TopK(2)
	prints(t, "[4 4] [209777 209778]", best.Ints(), places.Ints())
}

func TestASortMayUseTheRoomOfAnOperandThatNothingElseReads(t *testing.T) {
	const n = 100_003
	on(t, 1, 28*n) // the keys, their indices and room to sort those, but not the operand as well
	same(t, "the first", xp.Arange(n, xp.Float64).Neg().ArgSort().Slice(0).Int(), n-1)
}

func TestOrdersRefuseMisuse(t *testing.T) {
	a := xp.Zeros(2, 3, 4)
	refuses(t, func() { a.Sort(3) }, "Sort", "axis 3")
	refuses(t, func() { a.ArgSort(0, 1) }, "ArgSort", "one axis")
	refuses(t, func() { xp.From(1).Sort() }, "Sort", "axis")
	refuses(t, func() { a.TopK(5) }, "TopK", "from 0 to 4")
	refuses(t, func() { a.TopK(-1) }, "k is -1")
	refuses(t, func() { a.SearchSorted(1) }, "must have one axis")
	refuses(t, func() { a.Median(0, 1) }, "one axis, or all")
	refuses(t, func() { a.Quantile(math.NaN()) }, "q is NaN")
	refuses(t, func() { a.Quantile(1.5) }, "from 0 to 1")
	refuses(t, func() { a.AsType(xp.Bool).Quantile(0.5) }, "not bool")
	refuses(t, func() { xp.Zeros(0).Quantile(0.5) }, "no elements")
}

func BenchmarkSort(b *testing.B) {
	for _, shape := range [][]int{{1 << 22}, {1 << 19, 8}, {1 << 12, 1 << 10}} {
		for _, devices := range []int{1, 4} {
			b.Run(fmt.Sprint(shape, " on ", devices), func(b *testing.B) {
				on(b, devices, 0)
				a := xp.Rand(shape, xp.Float32).Eval()
				for b.Loop() {
					a.Sort()
					xp.Sync()
				}
			})
		}
	}
}
