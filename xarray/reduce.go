package xarray

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/algo/stats"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// KeepDims, among a reduction's axes, keeps them with length 1: a.Sum(-1, KeepDims).
const KeepDims = Whole + 1

// Sum adds the elements along the axes, or all of them. Integers and bools give Int64 or Uint64,
// and floats accumulate in a wider type. Across blocks nothing moves yet: the result's blocks are
// Partial until another operation needs their value.
//
// Unlike NumPy, it accumulates floats in 64 bits and rounds once for each block, as do Prod and Mean. A GPU
// first adds Float32 values in fours.
func (a *Array) Sum(axes ...int) *Array { return a.fold("Sum", kernel.Sum, axes) }

// Prod multiplies the elements along the axes, or all of them, in the way that Sum adds them.
//
// Unlike NumPy, it multiplies in no set order of elements, so where some factors overflow float64 and
// another is zero, the product may be NaN.
func (a *Array) Prod(axes ...int) *Array { return a.fold("Prod", kernel.Prod, axes) }

// Min returns the least element along the axes, or of all. NaN wins, and no elements are an error.
func (a *Array) Min(axes ...int) *Array { return a.fold("Min", kernel.Min, axes) }

// Max returns the greatest element along the axes, or of all. NaN wins, and no elements are an error.
//
// Unlike NumPy, it puts -0 below 0, as do Min, Maximum, Minimum and Clip.
func (a *Array) Max(axes ...int) *Array { return a.fold("Max", kernel.Max, axes) }

func (a *Array) fold(name string, how kernel.Reduction, axes []int) *Array {
	inner, r := a.reduction(name, how, axes)
	if r.DType = inner.DType(); r.DType.Kind() < kernel.KindFloat {
		r.DType = how.Accumulator(r.DType)
	}
	return produce(name, func(op *engine.Op) (*engine.Array, error) { return op.Reduce(inner.Form(), engine.Read(inner), r) })
}

// Mean averages the elements along the axes, or all of them. Integers and bools give Float64.
func (a *Array) Mean(axes ...int) *Array { return a.moment("Mean", stats.Mean, axes) }

// Var returns the variance along the axes, or of all elements: the mean squared distance from their mean.
// It is real for complex elements, Float64 for integers and bools, and NaN for no elements. The mean is
// taken first, in float64, so a large offset costs no digits.
func (a *Array) Var(axes ...int) *Array { return a.moment("Var", stats.Var, axes) }

// Std returns the standard deviation along the axes, or of all elements: the square root of Var.
func (a *Array) Std(axes ...int) *Array { return a.moment("Std", stats.Std, axes) }

// Norm returns the Euclidean norm along the axes, or of all elements. Its dtype is that of Var.
//
// Unlike NumPy, it takes more than two axes, and adds the squares in float64, where those of narrower
// floats cannot overflow.
func (a *Array) Norm(axes ...int) *Array { return a.moment("Norm", stats.Norm, axes) }

func (a *Array) moment(name string, of func(*engine.Op, *engine.Array, stats.Over) (*engine.Array, error), axes []int) *Array {
	inner, r := a.reduction(name, kernel.Sum, axes)
	return produce(name, func(op *engine.Op) (*engine.Array, error) {
		return of(op, inner, stats.Over{Axes: r.Axes, KeepDims: r.KeepDims})
	})
}

// ArgMin returns the index of the least element along an axis, or in the row-major order of all, as Int64.
// Of equal ones it gives the first, and the two zeros are equal. The first NaN wins, and no elements are
// an error. It takes KeepDims.
func (a *Array) ArgMin(axis ...int) *Array { return a.arg("ArgMin", kernel.Min, axis) }

// ArgMax returns the index of the greatest element, by the rules of ArgMin.
func (a *Array) ArgMax(axis ...int) *Array { return a.arg("ArgMax", kernel.Max, axis) }

func (a *Array) arg(name string, how kernel.Reduction, axis []int) *Array {
	if axisOfScalar(a.inner(name), optional(name, "axis", withoutKeepDims(axis), 0)) {
		axis = nil
	}
	inner, r := a.reduction(name, how, axis)
	return produce(name, func(op *engine.Op) (*engine.Array, error) {
		return stats.Arg(op, inner, how, stats.Over{Axes: r.Axes, KeepDims: r.KeepDims})
	})
}

// Any reports whether some element along the axes, or of all, is not zero.
func (a *Array) Any(axes ...int) *Array { return a.logical("Any", kernel.Max, axes) }

// All reports whether every element along the axes, or of all, is not zero.
func (a *Array) All(axes ...int) *Array { return a.logical("All", kernel.Min, axes) }

func (a *Array) logical(name string, how kernel.Reduction, axes []int) *Array {
	inner, r := a.reduction(name, how, axes)
	r.DType, r.Logical = kernel.Bool, true
	return produce(name, func(op *engine.Op) (*engine.Array, error) {
		verdicts, err := op.Reduce(inner.Form(), engine.Read(inner).Cast(kernel.Bool), r)
		if err != nil {
			return nil, err
		}
		return op.Combine(verdicts)
	})
}

func withoutKeepDims(axes []int) []int {
	return slices.DeleteFunc(slices.Clone(axes), func(axis int) bool { return axis == KeepDims })
}

// reduction reads the axes of a reduction.
func (a *Array) reduction(name string, how kernel.Reduction, given []int) (*engine.Array, engine.Reduction) {
	inner := a.inner(name)
	axes := withoutKeepDims(given)
	r := engine.Reduction{Reduction: how, KeepDims: len(axes) < len(given), Axes: intmath.Counting(inner.NDim())}
	if len(axes) > 0 {
		var err error
		r.Axes, err = plan.AxesOf(axes, inner.Shape())
		check(name, err)
	}
	return inner, r
}
