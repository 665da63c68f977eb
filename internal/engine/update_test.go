package engine_test

import (
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	xp "github.com/xrepl-go/xrepl/xarray"
)

const mib = 1 << 20

// The tests of package xarray cover the engine; these cover what only the interpreter calls.
func TestMain(m *testing.M) {
	if err := engine.Configure("cpu:3", 4*mib); err != nil {
		log.Fatal(err)
	}
	os.Exit(m.Run())
}

func update(a *xp.Array, o *kernel.Op, value any) error {
	if array, ok := value.(*xp.Array); ok {
		value = (*engine.Array)(array)
	}
	return engine.Do(o.Name, func(op *engine.Op) error {
		operand, err := call.Operand(op, value)
		if err != nil {
			return err
		}
		return op.Update((*engine.Array)(a), o, operand)
	})
}

// The values are NumPy's.
func TestUpdateIsNumPysAugmentedAssignment(t *testing.T) {
	a := xp.Arange(6, xp.Int8)
	before := a.Add(0)
	for _, c := range []struct {
		target *xp.Array
		op     *kernel.Op
		value  any
		want   string
	}{
		{a.Slice("1:"), kernel.Add, a.Slice(":-1"), "[0 1 3 5 7 9]"},
		{a.Slice("::2"), kernel.Mul, []int{100}, "[0 1 44 5 -68 9]"},
		{a, kernel.Pow, 2, "[0 1 -112 25 16 81]"},
		{a, kernel.Div, 2, "the result is float64"},
		{a, kernel.Mul, 2.5, "the result is float64"},
		{a, kernel.Add, 300, "300 is out of range"},
		{a.Slice(":1"), kernel.Add, a, "shape [6] does not broadcast to shape [1]"},
	} {
		err := update(c.target, c.op, c.value)
		if got := fmt.Sprint(a.Ints(), err); !strings.Contains(got, c.want) {
			t.Errorf("%v by %v gives %s, want %s", c.op, c.value, got, c.want)
		}
	}
	if got := fmt.Sprint(before.Ints(), a.Ints()); got != "[0 1 2 3 4 5] [0 1 -112 25 16 81]" {
		t.Errorf("an earlier reader and the array are %s", got)
	}
}

func TestUpdateTakesNoMemory(t *testing.T) {
	a := xp.Ones(mib/8, xp.On(1)).Eval()
	before := xp.Memory(1).InUse
	for range 2 {
		if err := update(a, kernel.Mul, 3); err != nil {
			t.Fatal(err)
		}
	}
	if after := xp.Memory(1).InUse; after > before || a.At(9) != 9 {
		t.Errorf("use went from %d to %d bytes, and the value is %v", before, after, a.At(9))
	}
}

func TestAMeterStopsWhileAnOperationIsBusy(t *testing.T) {
	meter := engine.StartMeter()
	xp.Ones(3).Eval()
	_ = engine.Do("Busy", func(*engine.Op) error {
		if kernels := meter.Stop().Kernels; kernels != 3 {
			t.Errorf("%d kernels", kernels)
		}
		return nil
	})
}

func TestWhatCanBeSparedGoesBeforeADeviceIsFull(t *testing.T) {
	large := func() *xp.Array { return xp.Ones(3*mib/8, xp.On(2)).Eval() }
	spare := []*xp.Array{large()}
	if xp.Try(func() { large() }) == nil {
		t.Fatal("two fit")
	}
	defer engine.OnPressure(func() bool { spare[0] = nil; return true })()
	if err := xp.Try(func() { large() }); err != nil || spare[0] != nil {
		t.Error(err)
	}
}
