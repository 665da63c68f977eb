package coarsen_test

import (
	"cmp"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/internal/algo/coarsen"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/snapshot"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func TestMain(m *testing.M) {
	if err := cmp.Or(engine.Configure(cmp.Or(os.Getenv("XREPL_TEST_DEVICES"), "cpu")+":4", 1<<28), flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "400")); err != nil {
		panic(err)
	}
	m.Run()
}

func reduce(t rapid.TB, a *xp.Array, most ...int) (cells snapshot.Coarse) {
	t.Helper()
	err := engine.Do("Plot", func(op *engine.Op) (err error) {
		cells, err = coarsen.Reduce(op, (*engine.Array)(a), most)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return cells
}

// drawArray returns a vector or a matrix of small integers, in any dtype, layout, mode and view.
func drawArray(t *rapid.T) *xp.Array {
	shape := rapid.SliceOfN(rapid.IntRange(1, 40), 1, 2).Draw(t, "shape")
	values := make([]float64, shape[0]*slices.Concat(shape, []int{1})[1])
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	dtype := rapid.SampledFrom([]xp.DType{xp.Bool, xp.Uint8, xp.Int32, xp.Float16, xp.Float32, xp.Float64, xp.Complex64}).Draw(t, "dtype")
	for i := range values {
		if values[i] = float64(random.IntN(100)); dtype == xp.Float32 && random.IntN(10) == 0 {
			values[i] = []float64{math.NaN(), math.Inf(1), math.Inf(-1)}[random.IntN(3)]
		}
	}
	last := len(shape) - 1
	layouts := []xp.Layout{xp.Split(0), xp.Split(last), xp.Replicated(), xp.On(2), xp.On(xp.Host), xp.Cyclic(0, 1), xp.Cyclic(last, 3)}
	if last == 1 {
		layouts = append(layouts, xp.Split(0, 1), xp.Split(0).Order(1, 0))
	}
	a := xp.From(values).AsType(dtype).Reshape(shape...).Reshard(rapid.SampledFrom(layouts).Draw(t, "layout"))
	switch rapid.IntRange(0, 5).Draw(t, "view") {
	case 0:
		return a.T()
	case 1:
		return a.Slice("::-3")
	case 2:
		return a.Slice("0:1").BroadcastTo(shape...)
	case 3:
		if dtype == xp.Int32 {
			return a.WithMode(xp.PartialSum)
		}
	}
	return a
}

func TestCellsHoldWhatTheirElementsGiveAndNothingChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := drawArray(t)
		most := rapid.SliceOfN(rapid.IntRange(1, 12), a.NDim(), a.NDim()).Draw(t, "most")
		before, _ := (*engine.Array)(a).Snapshot(0)
		meter := engine.StartMeter()
		got := reduce(t, a, most...)
		if stats := meter.Stop(); stats.Moved+stats.HostMoved+stats.Overhead > 0 {
			t.Fatalf("it counted as traffic: %+v", stats)
		}
		if after, _ := (*engine.Array)(a).Snapshot(0); !reflect.DeepEqual(before, after) {
			t.Fatalf("the blocks were %v, and are %v", before, after)
		}
		if got.Counts[0] > most[0] || got.Counts[len(most)-1] > most[len(most)-1] {
			t.Fatalf("%v cells, for %v at most", got.Counts, most)
		}
		same := func(x, y float64) bool { return x == y || math.IsNaN(x) && math.IsNaN(y) || math.Abs(x-y) < 1e-9 }
		for cell, values := range elementsByCell(a, got) {
			var have, want []float64
			if a.NDim() == 2 {
				have, want = []float64{got.Means[cell]}, []float64{floats.Sum(values) / float64(len(values))}
			} else {
				have, want = []float64{got.Least[cell], got.Greatest[cell], got.LeastFinite[cell], got.GreatestFinite[cell]}, []float64{slices.Min(values), slices.Max(values)}
				values = slices.DeleteFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
				want = append(want, slices.Min(append(values, math.Inf(1))), slices.Max(append(values, math.Inf(-1))))
			}
			if !slices.EqualFunc(have, want, same) {
				t.Fatalf("cell %d has %v, want %v", cell, have, want)
			}
		}
	})
}

func elementsByCell(a *xp.Array, c snapshot.Coarse) map[int][]float64 {
	if a.DType() == xp.Complex64 {
		a = a.Abs()
	}
	cells, last := map[int][]float64{}, a.NDim()-1
	for i, v := range a.AsType(xp.Float64).Float64s() {
		row, column := i/a.Shape()[last], i%a.Shape()[last]
		cell := row/c.Pitch[0]*c.Counts[last] + column/c.Pitch[last]
		cells[cell] = append(cells[cell], v)
	}
	return cells
}

func TestTheMeanOfHugeValuesDoesNotOverflow(t *testing.T) {
	if got := reduce(t, xp.Zeros(8, 8).Add(1.5e308), 1, 1).Means[0]; math.Abs(got/1.5e308-1) > 1e-12 {
		t.Errorf("the mean is %v", got)
	}
}
