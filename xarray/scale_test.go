package xarray_test

import (
	"fmt"
	"runtime"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// smallOperations are those whose time is the host's, on an array with a few elements in each block.
var smallOperations = []struct {
	name string
	do   func(a *xp.Array)
}{
	{"a+a", func(a *xp.Array) { a.Add(a).Eval() }},
	{"a*2+a", func(a *xp.Array) { a.Mul(2).Add(a).Eval() }},
	{"update", func(a *xp.Array) { a.Set(a.Neg()) }},
	{"shifted", func(a *xp.Array) { a.Slice("1:").Sub(a.Slice(":-1")).Eval() }},
	{"stencil", func(a *xp.Array) { a.Slice("1:-1").Set(a.Slice(":-2").Add(a.Slice("2:")).Div(2)) }},
}

// BenchmarkBlocks shows how the host's time grows with the blocks: the time for each should stay level.
func BenchmarkBlocks(b *testing.B) {
	for _, operation := range smallOperations {
		for _, devices := range []int{4, 16, 64, 256} {
			b.Run(fmt.Sprintf("%s/%d", operation.name, devices), func(b *testing.B) {
				on(b, devices, 0)
				a := xp.Rand(16*devices, xp.Float32).Eval()
				b.ReportAllocs()
				for b.Loop() {
					operation.do(a)
				}
				xp.Sync()
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*devices), "ns/block")
			})
		}
	}
}

// withHistory returns an array that so many earlier operations have read. Their results, half of them
// pending, are all alive.
func withHistory(operations int) (a *xp.Array, results []*xp.Array) {
	a = xp.Rand(64, xp.Float32).Eval()
	for i := range operations / 2 {
		results = append(results, a.Slice(i%2*63).Add(i), a.Add(i).Eval())
	}
	return a, results
}

// BenchmarkHistory shows that an operation takes no longer after many others.
func BenchmarkHistory(b *testing.B) {
	for _, operation := range []struct {
		name string
		do   func(a *xp.Array)
	}{smallOperations[0], smallOperations[1], {"element", func(a *xp.Array) { a.Slice(7).Set(a.Slice(6).Add(1)) }}} {
		for _, earlier := range []int{0, 1000, 100000} {
			b.Run(fmt.Sprintf("%s/%d", operation.name, earlier), func(b *testing.B) {
				on(b, 4, 0)
				a, results := withHistory(earlier)
				b.ReportAllocs()
				for b.Loop() {
					operation.do(a)
				}
				xp.Sync()
				runtime.KeepAlive(results)
			})
		}
	}
}

func TestAllocationsGrowNoFasterThanTheBlocks(t *testing.T) {
	for _, operation := range smallOperations {
		perBlock := func(devices int) float64 {
			on(t, devices, 0)
			a := xp.Rand(16*devices, xp.Float32).Eval()
			return testing.AllocsPerRun(5, func() { operation.do(a); xp.Sync() }) / float64(devices)
		}
		if few, many := perBlock(8), perBlock(64); many > 1.25*few {
			t.Errorf("%s allocates %.0f times for each of 8 blocks, and %.0f times for each of 64", operation.name, few, many)
		}
	}
}

func TestASmallOperationAllocatesLittle(t *testing.T) {
	on(t, 1, 0)
	a := xp.Rand(1024, xp.Float32).Eval()
	if n := testing.AllocsPerRun(200, func() { a.Add(a).Eval() }); n > 25 {
		t.Errorf("a+a allocates %.0f times", n)
	}
}

func TestAWriteDoesNotLookAgainAtReadersThatHaveItsOldElements(t *testing.T) {
	on(t, 1, 0)
	a := xp.Zeros(64).Eval()
	var readers []*xp.Array
	step := func() {
		readers = append(readers, a.Add(1))
		a.Slice(7).Set(len(readers))
	}
	early := testing.AllocsPerRun(20, step)
	for range 300 {
		step()
	}
	if late := testing.AllocsPerRun(20, step); late > 1.5*early {
		t.Errorf("a write allocates %.0f times under a few readers, and %.0f times under %d", early, late, len(readers))
	}
	a.Slice(8).Set(-5)
	a.Set(-9)
	for i, reader := range readers {
		prints(t, fmt.Sprint(i+1, 1, 1), reader.At(7), reader.At(8), reader.At(63))
	}
}

func TestResultsThatLieAlikeKeepTheirOwnLayoutsAndDTypes(t *testing.T) {
	split, pencil := xp.Ones(8, 8, xp.Split(0)).Eval(), xp.Ones(8, 8, xp.Pencil(0)).Eval()
	for range 2 {
		same(t, "the layout", split.Add(1).Layout().String(), split.Layout().String())
		same(t, "the dtype", split.Gt(0).DType(), xp.Bool)
		same(t, "the layout", pencil.Add(1).Layout().String(), pencil.Layout().String())
	}
}

// BenchmarkSmallOperations times the host's share of an operation: the arrays are too small to matter.
func BenchmarkSmallOperations(b *testing.B) {
	for _, devices := range []int{1, 4, 64} {
		on(b, devices, 0)
		a := xp.Rand(1024, xp.Float32).Eval()
		run := func(name string, operation func()) {
			b.Run(fmt.Sprintf("%s/%d devices", name, devices), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					operation()
				}
				xp.Sync()
			})
		}
		run("a+a", func() { a.Add(a).Eval() })
		run("stencil", func() { a.Slice("1:-1").Set(a.Slice(":-2").Add(a.Slice("2:")).Div(2)) })
		run("element", func() { a.Slice(7).Set(a.Slice(6).Add(1)) })
		run("sum", func() { a.Sum().Float() })
	}
}
