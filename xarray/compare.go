package xarray

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Equal reports whether the arrays have the same shape and the same values. NaN equals nothing.
func Equal(a, b *Array) bool {
	return slices.Equal(a.inner("Equal").Shape(), b.inner("Equal").Shape()) &&
		everywhere("Equal", a, b, func(x, y *engine.Expr) *engine.Expr { return engine.Apply(kernel.Eq, x, y) })
}

// AllClose reports whether |a-b| <= absolute + relative·|b| everywhere, with broadcasting.
// The tolerances are the relative one, 1e-5 by default, and then the absolute one, 1e-8.
//
// Unlike NumPy, it computes in 64 bits, whatever the dtypes.
func AllClose(a, b *Array, tolerance ...float64) bool {
	bounds := []float64{1e-5, 1e-8}
	copy(bounds, tolerance)
	if len(tolerance) > len(bounds) || !(slices.Min(bounds) >= 0) {
		check("AllClose", fmt.Errorf("the tolerances %v are not a relative and an absolute one of 0 or more", tolerance))
	}
	return everywhere("AllClose", a, b, func(x, y *engine.Expr) *engine.Expr {
		t := kernel.Promote(kernel.Promote(x.DType(), y.DType()), kernel.Float64)
		x, y = x.Cast(t), y.Cast(t)
		bound := engine.Apply(kernel.Mul, engine.Apply(kernel.Abs, y), engine.Constant(kernel.Float(bounds[0])))
		bound = engine.Apply(kernel.Add, bound, engine.Constant(kernel.Float(bounds[1])))
		near := engine.Apply(kernel.Le, engine.Apply(kernel.Abs, engine.Apply(kernel.Sub, x, y)), bound)
		near = engine.Apply(kernel.And, near, engine.Apply(kernel.IsFinite, y))
		return engine.Apply(kernel.Or, near, engine.Apply(kernel.Eq, x, y))
	})
}

// everywhere reports whether a test holds for each pair of elements.
func everywhere(name string, a, b *Array, test func(x, y *engine.Expr) *engine.Expr) bool {
	x, y := a.inner(name), b.inner(name)
	return must(name, func(op *engine.Op) (bool, error) {
		f, err := op.Meet(engine.Operand{Array: x}, engine.Operand{Array: y})
		if err != nil || plan.Size(f.Shape) == 0 {
			return true, err
		}
		holds := test(engine.Read(x.Spread(f.Shape, len(f.Shape)-x.NDim())), engine.Read(y.Spread(f.Shape, len(f.Shape)-y.NDim())))
		all, err := op.Verdict(f, holds, kernel.Min)
		if errors.Is(err, engine.ErrDataDecides) { // here the verdict is the value
			err = engine.ErrNoValues
		}
		return all.Bool(), err
	})
}
