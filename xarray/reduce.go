package xarray

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// KeepDims, among a reduction's axes, keeps them with length 1: a.Sum(-1, KeepDims).
const KeepDims = Whole + 1

// Sum adds the elements along the axes, or all of them. Integers and bools give Int64 or Uint64,
// and floats accumulate in a wider type. Across blocks nothing moves yet: the result's blocks are
// Partial until another operation needs their value.
func (a *Array) Sum(axes ...int) *Array { return a.fold("Sum", kernel.Sum, axes) }

// Prod multiplies the elements along the axes, or all of them, in the way that Sum adds them.
func (a *Array) Prod(axes ...int) *Array { return a.fold("Prod", kernel.Prod, axes) }

// Min returns the least element along the axes, or of all. NaN wins, and no elements are an error.
func (a *Array) Min(axes ...int) *Array { return a.fold("Min", kernel.Min, axes) }

// Max returns the greatest element along the axes, or of all. NaN wins, and no elements are an error.
func (a *Array) Max(axes ...int) *Array { return a.fold("Max", kernel.Max, axes) }

func (a *Array) fold(name string, how kernel.Reduction, axes []int) *Array {
	inner, r := a.reduction(name, how, axes)
	if r.DType = inner.DType(); r.DType.Kind() < kernel.KindFloat {
		r.DType = how.Accumulator(r.DType)
	}
	return produce(name, func(op *engine.Op) (*engine.Array, error) { return op.Reduce(inner.Form(), engine.Read(inner), r) })
}

// Mean averages the elements along the axes, or all of them. Integers and bools give Float64.
func (a *Array) Mean(axes ...int) *Array {
	inner, r := a.reduction("Mean", kernel.Sum, axes)
	t, count := inner.DType(), 1
	if t.Kind() < kernel.KindFloat {
		t = kernel.Float64
	}
	for _, axis := range r.Axes {
		count *= inner.Shape()[axis]
	}
	r.DType = kernel.Sum.Accumulator(t)
	return finish("Mean", inner, t, r, func(total *engine.Expr) *engine.Expr {
		return engine.Apply(kernel.Div, total, engine.Constant(kernel.Float(float64(count)))).Cast(t)
	})
}

// Any reports whether some element along the axes, or of all, is not zero.
func (a *Array) Any(axes ...int) *Array { return a.test("Any", kernel.Max, axes) }

// All reports whether every element along the axes, or of all, is not zero.
func (a *Array) All(axes ...int) *Array { return a.test("All", kernel.Min, axes) }

func (a *Array) test(name string, how kernel.Reduction, axes []int) *Array {
	inner, r := a.reduction(name, how, axes)
	r.DType, r.Logical = kernel.Bool, true
	return finish(name, inner, kernel.Bool, r, func(verdict *engine.Expr) *engine.Expr { return verdict })
}

// finish reduces a's values as dtype t, combines the result across blocks, and computes last from it.
func finish(name string, a *engine.Array, t kernel.DType, r engine.Reduction, last func(*engine.Expr) *engine.Expr) *Array {
	return produce(name, func(op *engine.Op) (*engine.Array, error) {
		reduced, err := op.Reduce(a.Form(), engine.Read(a).Cast(t), r)
		if err != nil {
			return nil, err
		}
		defer op.Free(reduced)
		return op.Compute(reduced.Form(), last(engine.Read(reduced)))
	})
}

// reduction reads the axes of a reduction.
func (a *Array) reduction(name string, how kernel.Reduction, given []int) (*engine.Array, engine.Reduction) {
	inner := a.inner(name)
	axes := slices.DeleteFunc(slices.Clone(given), func(axis int) bool { return axis == KeepDims })
	r := engine.Reduction{Reduction: how, KeepDims: len(axes) < len(given), Axes: plan.Counting(inner.NDim())}
	if len(axes) > 0 {
		var err error
		r.Axes, err = plan.AxesOf(axes, inner.Shape())
		check(name, err)
	}
	return inner, r
}
