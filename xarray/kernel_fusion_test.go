package xarray_test

import (
	"sync/atomic"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// climb is proven to end, after some steps for each turn.
func climb(x, turns int) int {
	for range turns {
		if x++; x > 1000 {
			break
		}
	}
	return x
}

// mapWatcher counts the points at which programs call a user's function, the lines in those functions, and the waits.
type mapWatcher struct {
	device.Device
	points, lines, waits atomic.Int64
}

func (w *mapWatcher) Launch(l *device.Launch) {
	for _, call := range l.Program.Calls {
		for i := range l.Boxes {
			w.points.Add(int64(l.Boxes[i].Points()))
		}
		for s := range gokernel.Statements(call.Function.(*gokernel.Kernel).Body) {
			if _, isLine := s.(*gokernel.Line); isLine {
				w.lines.Add(1)
			}
		}
	}
	w.Device.Launch(l)
}

func (w *mapWatcher) Finish(e device.Event) error {
	w.waits.Add(1)
	return w.Device.Finish(e)
}

func watchMaps(t *testing.T) *mapWatcher {
	t.Cleanup(useUsual)
	w := new(mapWatcher)
	install(1, 1<<30, func(d device.Device) device.Device { w.Device = d; return w })
	return w
}

func TestABroadcastRepeatsOnlyACheapMap(t *testing.T) {
	w := watchMaps(t)
	column, row := xp.From([]int{0, 10, 995}, []int{3, 1}), xp.From([]int{0, 1})
	prints(t, "[-2 -1 -12 -11 -997 -996]", xp.Map(climb, column, 2).Neg().Add(row).Ints())
	same(t, "calls of a cheap function", w.points.Swap(0), 6)
	prints(t, "[-500 -499 -510 -509 -1001 -1000]", xp.Map(climb, column, 500).Neg().Add(row).Ints())
	same(t, "calls of a costly one", w.points.Swap(0), 3)
	prints(t, "[507 508]", xp.Map(climb, 7, 500).Add(row).Ints())
	same(t, "calls for one number", w.points.Swap(0), 1)
	same(t, "kernels without a broadcast", xp.Measure(func() { xp.Map(climb, column, 500).Add(column) }).Kernels, 1)
}

func TestALargeBroadcastDoesNotRepeatAnElementaryFunction(t *testing.T) {
	watchMaps(t)
	kernels := func(side int, f func(any) *xp.Array) int {
		column := xp.Zeros(side, 1).Eval()
		return xp.Measure(func() { f(column).Add(1).Mul(column.T()).Eval() }).Kernels
	}
	prints(t, "[2 1 1]", []int{kernels(1024, xp.Exp), kernels(1024, xp.Abs), kernels(1000, xp.Exp)})
}

// What is queued cannot be interrupted, so the host must know that these launches may be long.
func TestALoopOfCostlyMapsLeavesNoBacklog(t *testing.T) {
	const rounds = 10
	w := watchMaps(t)
	a := xp.Full(1000, 1000).Eval()
	w.waits.Store(0)
	for range rounds {
		a.Set(xp.Map(climb, a, 100_000))
	}
	if w.waits.Load() == 0 {
		t.Error("the host never waited for the device")
	}
	prints(t, "1010", a.Max().Int())
}

// Programs are kept for ever, and a line would keep the syntax tree of its whole cell.
func TestAProgramHoldsNoSource(t *testing.T) {
	w := watchMaps(t)
	prints(t, "[4 1001]", xp.Map(climb, []int{1, 999}, 3).Ints())
	prints(t, "2 0", w.points.Load(), w.lines.Load())
}

func TestMapFeedsEveryKindOfOperation(t *testing.T) {
	onEachMachine(t, func(t *testing.T) {
		x := xp.Arange(12).Eval()
		for name, use := range map[string]func(a *xp.Array) *xp.Array{
			"a mask":    func(a *xp.Array) *xp.Array { return x.Filter(a.Gt(8)) },
			"indices":   func(a *xp.Array) *xp.Array { return x.Take(a.Mod(12)) },
			"indexed":   func(a *xp.Array) *xp.Array { return a.Take([]int{11, 0, 5}) },
			"Pad":       func(a *xp.Array) *xp.Array { return a.Pad(2, "wrap") },
			"Roll":      func(a *xp.Array) *xp.Array { return a.Roll(5, 0) },
			"Triu":      func(a *xp.Array) *xp.Array { return a.Reshape(3, 4).Triu(0) },
			"Concat":    func(a *xp.Array) *xp.Array { return xp.Concat([]*xp.Array{a, x, a}, 0) },
			"a scan":    func(a *xp.Array) *xp.Array { return a.CumSum(0) },
			"ArgMax":    func(a *xp.Array) *xp.Array { return a.ArgMax() },
			"MatMul":    func(a *xp.Array) *xp.Array { return a.MatMul(x) },
			"a stencil": func(a *xp.Array) *xp.Array { return a.Slice("1:").Mul(a.Slice(":-1")) },
			"a reshard": func(a *xp.Array) *xp.Array { return a.Reshard(xp.Replicated()) },
			"Float16":   func(a *xp.Array) *xp.Array { return a.AsType(xp.Float16).Mul(2) },
		} {
			for _, turns := range []int{3, 300} {
				same(t, name, use(xp.Map(climb, x, turns)).Ints(), use(x.Add(turns)).Ints())
			}
		}
	})
}
