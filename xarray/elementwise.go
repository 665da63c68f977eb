package xarray

import (
	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// apply records one row of the op table.
func apply(o *kernel.Op, operands ...any) *Array { return applyAs(o.Name, o, operands...) }

func applyAs(name string, o *kernel.Op, values ...any) *Array {
	for i, value := range values {
		values[i] = argument(name, value)
	}
	return produce(name, func(op *engine.Op) (*engine.Array, error) {
		operands := make([]engine.Operand, len(kernel.Signature{}.In))[:len(values)]
		for i, value := range values {
			var err error
			if operands[i], err = call.Operand(op, value); err != nil {
				return nil, err
			}
		}
		return op.Elementwise(o, operands...)
	})
}

// Where is x where the condition is not zero, and y elsewhere.
//
// Unlike NumPy, it refuses an integer that the result's dtype cannot hold.
func Where(condition, x, y any) *Array { return apply(kernel.Where, condition, x, y) }

// Clip limits the values to [low, high]. A nil bound is open, and so is an integer beyond the dtype's range.
func (a *Array) Clip(low, high any) *Array {
	t := a.inner("Clip").DType()
	open := func(bound any, sign float64) bool {
		number, ok := call.Number(bound)
		return bound == nil || ok && t.IsInteger() && number.Type.IsInteger() && !engine.Holds(t, number) && sign*number.Float64() > 0
	}
	clipped := a
	if common := a.clipDType(low, high); common != t {
		clipped = a.AsType(DType(common))
	}
	if !open(low, -1) {
		clipped = applyAs("Clip", kernel.Maximum, clipped, low)
	}
	if !open(high, +1) {
		clipped = applyAs("Clip", kernel.Minimum, clipped, high)
	}
	if clipped == a {
		return a.AsType(DType(t))
	}
	return clipped
}

// clipDType returns the dtype in which a meets the bounds of Clip.
func (a *Array) clipDType(bounds ...any) kernel.DType {
	strong, weak := []kernel.DType{a.inner("Clip").DType()}, kernel.Bool.Kind()
	for _, bound := range bounds {
		if number, ok := call.Number(bound); ok {
			weak = max(weak, number.Type.Kind())
		} else if array, ok := bound.(*Array); ok {
			strong = append(strong, array.inner("Clip").DType())
		} else if bound != nil {
			strong = append(strong, must("Clip", func(op *engine.Op) (call.Values, error) { return call.Read(op, bound) }).DType)
		}
	}
	return kernel.Weak(kernel.PromoteAll(strong), weak)
}
