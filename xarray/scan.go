package xarray

import (
	"github.com/xrepl-go/xrepl/internal/algo/scan"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// CumSum returns the running sums along an axis, laid out as a is. Without an axis it goes through all
// elements in row-major order, and gives a vector. Integers and bools give Int64 or Uint64.
//
// Unlike NumPy, it keeps the running sum of narrow floats in float64, and rounds each result from that.
func (a *Array) CumSum(axis ...int) *Array { return a.running("CumSum", kernel.Sum, axis) }

// CumProd returns the running products, in the way that CumSum returns sums.
//
// Unlike NumPy, it keeps the running product in a wider type, so results may return from an infinity or
// from zero when later factors bring the product back into range.
func (a *Array) CumProd(axis ...int) *Array { return a.running("CumProd", kernel.Prod, axis) }

func (a *Array) running(name string, how kernel.Reduction, axis []int) *Array {
	inner, along := a.inner(name), optional(name, "axis", axis, 0)
	return produce(name, func(op *engine.Op) (*engine.Array, error) {
		if len(axis) == 0 || axisOfScalar(inner, along) {
			return scan.Flat(op, inner, how)
		}
		return scan.Along(op, inner, how, along)
	})
}

// axisOfScalar reports whether NumPy takes an array without axes for a vector, when it is given that axis.
func axisOfScalar(a *engine.Array, axis int) bool { return a.NDim() == 0 && (axis == 0 || axis == -1) }
