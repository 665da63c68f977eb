package xarray_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// Each check has a length that is just enough for a GPU to sift, and to gather range by range. The CPU, which
// sifts far sooner and has no other such way, gets a shorter one unless XREPL_TEST_LARGE is set.
func TestWaysThatStartAtLargeSizesAgreeWithLoops(t *testing.T) {
	n := 1<<24 + 1237
	if kind != "gpu" && os.Getenv("XREPL_TEST_LARGE") == "" {
		n = 1<<18 + 1237
	}
	r := rand.New(rand.NewPCG(5, 6))
	// The values have ties, and every sum of them is exact.
	values := tabulate(n, func(int) float32 { return float32(r.IntN(2*n/5) - n/5) })
	index := tabulate(n, func(int) int32 { return int32(r.IntN(2*n) - n) })
	for _, devices := range []int{1, 3} {
		t.Run(fmt.Sprintf("%d devices", devices), func(t *testing.T) {
			onGatherers(t, devices, 6<<30/int64(devices))
			a := unaligned(values)
			t.Run("sorts", func(t *testing.T) { checkLongSorts(t, a, values) })
			t.Run("ranks", func(t *testing.T) { checkLongRanks(t, a, values) })
			t.Run("scans", func(t *testing.T) { checkLongScans(t, a, values) })
			t.Run("masks", func(t *testing.T) { checkLongMasks(t, a, values) })
			t.Run("takes", func(t *testing.T) { checkLongTakes(t, index) })
			t.Run("a stencil", func(t *testing.T) { checkWideStencil(t, a, values) })
			t.Run("products", func(t *testing.T) {
				checkSkinnyProducts(t, xp.Float32, 5, 3)
				checkSkinnyProducts(t, xp.Float64, 16, 13)
			})
		})
	}
}

// unaligned returns a view with those values, which starts one element into its buffer.
func unaligned[T any](values []T) *xp.Array {
	return xp.From(append(make([]T, 1, len(values)+1), values...)).Slice("1:")
}

// matches checks that there are n values, and names the first that is wrong.
func matches[T comparable](t *testing.T, what string, got []T, n int, want func(i int) T) {
	t.Helper()
	same(t, "the length of "+what, len(got), n)
	for i, value := range got {
		if wanted := want(i); value != wanted {
			t.Fatalf("%s: element %d of %d is %v, want %v", what, i, n, value, wanted)
		}
	}
}

// stablyOrdered checks that keys rise, and that the indices of equal ones do. So no index comes twice.
func stablyOrdered[T cmp.Ordered](t *testing.T, what string, keys []T, indices []int) {
	t.Helper()
	for i := 1; i < len(keys); i++ {
		if keys[i-1] > keys[i] || keys[i-1] == keys[i] && indices[i-1] >= indices[i] {
			t.Fatalf("%s: %v of index %d comes at %d, after %v of index %d", what, keys[i], indices[i], i, keys[i-1], indices[i-1])
		}
	}
}

func checkLongSorts(t *testing.T, a *xp.Array, values []float32) {
	order := a.ArgSort().Ints()
	sorted := tabulate(len(values), func(i int) float32 { return values[order[i]] })
	stablyOrdered(t, "ArgSort", sorted, order)
	matches(t, "Sort", a.Sort().Float32s(), len(values), func(i int) float32 { return sorted[i] })
	// These start their buffers, so they are sorted from there, and their low bytes are all alike.
	matches(t, "Sort of float64", a.AsType(xp.Float64).Eval().Sort().Float64s(), len(values), func(i int) float64 { return float64(sorted[i]) })
}

func checkLongRanks(t *testing.T, a *xp.Array, values []float32) {
	hasRank := func(what string, got float64, rank int) {
		below, equal := 0, 0
		for _, v := range values {
			if float64(v) < got {
				below++
			} else if float64(v) == got {
				equal++
			}
		}
		if rank < below || rank >= below+equal {
			t.Fatalf("%s is %v, with %d elements below it and %d equal; want rank %d", what, got, below, equal, rank)
		}
	}
	last := len(values) - 1 // a multiple of 4, so that neither lies between two elements
	hasRank("Median", a.Median().Float(), last/2)
	hasRank("Quantile", a.Quantile(0.25).Float(), last/4)

	const k = 1003
	best, where := a.TopK(k)
	indices := where.Ints()
	matches(t, "TopK", best.Float32s(), k, func(i int) float32 { return values[indices[i]] })
	stablyOrdered(t, "TopK", tabulate(k, func(i int) float32 { return -values[indices[i]] }), indices)
	least, better := values[indices[k-1]], 0
	for i, v := range values {
		if v > least || v == least && i < indices[k-1] {
			better++
		}
	}
	same(t, "the elements that beat TopK's last", better, k-1)

	spoilt := a.Copy()
	spoilt.Slice(last - 2).Set(math.NaN())
	_, where = spoilt.TopK(2)
	prints(t, fmt.Sprint("NaN ", last-2), spoilt.Median().Float(), where.Ints()[0])
}

func checkLongScans(t *testing.T, a *xp.Array, values []float32) {
	total := 0
	matches(t, "CumSum", a.CumSum().Float32s(), len(values), func(i int) float32 {
		total += int(values[i])
		return float32(total)
	})
	same(t, "Sum", a.AsType(xp.Int64).Sum().Int(), total)

	var totals [3]int
	n := len(values) / len(totals) * len(totals)
	columns := a.Slice(xp.R(0, n)).AsType(xp.Int64).Reshape(-1, len(totals))
	matches(t, "CumSum of columns", columns.CumSum(0).Ints(), n, func(i int) int {
		totals[i%len(totals)] += int(values[i])
		return totals[i%len(totals)]
	})
}

func checkLongMasks(t *testing.T, a *xp.Array, values []float32) {
	var places []int
	for i, v := range values {
		if v > 7 {
			places = append(places, i)
		}
	}
	kept := a.Filter(a.Gt(7))
	matches(t, "Filter", kept.Float32s(), len(places), func(i int) float32 { return values[places[i]] })
	matches(t, "Nonzero", a.Gt(7).Nonzero()[0].Ints(), len(places), func(i int) int { return places[i] })
	matches(t, "SetWhere", a.Copy().SetWhere(a.Gt(7), kept.Neg()).Float32s(), len(values), func(i int) float32 {
		if values[i] > 7 {
			return -values[i]
		}
		return values[i]
	})
}

func checkLongTakes(t *testing.T, index []int32) {
	n := len(index)
	a, rows := xp.Arange(n+1, xp.Int32).Eval().Slice("1:"), unaligned(index)
	want := func(i int) int { return (int(index[i])+n)%n + 1 }
	matches(t, "Take", a.Take(rows).Ints(), n, want)
	// A third of these is still larger than the cache.
	wide := a.AsType(xp.Float64).Complex(-1).Eval()
	matches(t, "Take of complex128", wide.Take(rows).Complex128s(), n, func(i int) complex128 { return complex(float64(want(i)), -1) })

	for _, bad := range []int{n, -n - 1} {
		rows.Slice(n - 1).Set(bad)
		refuses(t, func() { a.Take(rows) }, fmt.Sprintf("index %d ", bad))
	}
}

func checkWideStencil(t *testing.T, a *xp.Array, values []float32) {
	const rows, columns = 491, 533
	u := a.Slice(xp.R(0, rows*columns)).Reshape(rows, columns).Copy().Eval()
	got := u.Slice(":-2, 1:-1").Sub(u.Slice("2:, 1:-1")).Add(u.Slice("1:-1, :-2")).Sub(u.Slice("1:-1, 2:"))
	matches(t, "the stencil", got.Float32s(), (rows-2)*(columns-2), func(i int) float32 {
		at := (i/(columns-2)+1)*columns + i%(columns-2) + 1
		return values[at-columns] - values[at+columns] + values[at-1] - values[at+1]
	})
}

// checkSkinnyProducts multiplies a long matrix by a small one, and its transpose by the result. The sums are exact.
func checkSkinnyProducts(t *testing.T, dtype xp.DType, inner, columns int) {
	const rows = 3<<15 + 1001
	r := rand.New(rand.NewPCG(7, 8))
	small := func(int) float64 { return float64(r.IntN(3) - 1) }
	pitch := inner + 1
	x, w := tabulate(rows*pitch, small), tabulate(inner*columns, small)
	tall, deep := make([]float64, rows*columns), make([]float64, inner*columns)
	for i := range tall {
		line, j := x[i/columns*pitch+1:][:inner], i%columns
		for k, v := range line {
			tall[i] += v * w[k*columns+j]
		}
		for k, v := range line {
			deep[k*columns+j] += v * tall[i]
		}
	}
	a := xp.From(x, dtype).Reshape(rows, pitch).Slice(":, 1:")
	product := a.MatMul(xp.From(w, dtype).Reshape(inner, columns).Reshard(xp.Replicated()))
	matches(t, "the tall product", product.Float64s(), len(tall), func(i int) float64 { return tall[i] })
	matches(t, "the deep product", a.T().MatMul(product).Float64s(), len(deep), func(i int) float64 { return deep[i] })
}
