package xarray

import (
	"github.com/xrepl-go/xrepl/internal/algo/order"
	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Sort returns the elements in rising order along an axis, the last by default, in a's layout. It is stable.
// NaNs come last, -0 equals 0, and complex numbers go by their real parts and then their imaginary parts.
// An axis that is whole on each device moves nothing.
//
// Unlike NumPy's method of that name, it leaves a as it is, as numpy.sort does.
func (a *Array) Sort(axis ...int) *Array { return a.sortAlong("Sort", axis, order.Sort) }

// ArgSort returns the Int64 indices that put the elements in Sort's order along an axis, the last by
// default, in a's layout.
//
// Unlike NumPy's, it is always stable, and an array without axes is an error.
func (a *Array) ArgSort(axis ...int) *Array { return a.sortAlong("ArgSort", axis, order.ArgSort) }

func (a *Array) sortAlong(name string, axis []int, sort func(*engine.Op, *engine.Array, int) (*engine.Array, error)) *Array {
	inner, along := a.inner(name), optional(name, "axis", axis, -1)
	return produce(name, func(op *engine.Op) (*engine.Array, error) { return sort(op, inner, along) })
}

// TopK returns the k largest elements along the last axis, the largest first, and their Int64 indices.
// Of equal elements the one with the lowest index comes first, and NaN is the largest. k is at most the
// length of the axis. Only each device's k best elements of a row move.
func (a *Array) TopK(k int) (values, indices *Array) {
	inner := a.inner("TopK")
	values = produce("TopK", func(op *engine.Op) (*engine.Array, error) {
		best, places, err := order.TopK(op, inner, k)
		indices = (*Array)(places)
		return best, err
	})
	return values, indices
}

// Unique returns the distinct elements as a vector, in Sort's order. All NaNs count as one, and so do -0 and 0.
//
// Unlike NumPy's, it returns nothing else: u.SearchSorted(a) is the inverse, and the BinCount of that the counts.
func (a *Array) Unique() *Array {
	inner := a.inner("Unique")
	return produce("Unique", func(op *engine.Op) (*engine.Array, error) { return order.Unique(op, inner) })
}

// SearchSorted returns, for each value, the first Int64 index at which it could be inserted in a, which
// is a vector in Sort's order. That order is not checked. The values are an array, whose layout the result
// takes, a Go slice or a number. Both sides are compared in their promoted dtype; as in numpy.searchsorted,
// a number is not weakly typed.
func (a *Array) SearchSorted(values any) *Array {
	inner, values := a.inner("SearchSorted"), argument("SearchSorted", values)
	return produce("SearchSorted", func(op *engine.Op) (*engine.Array, error) {
		wanted, err := call.Array(op, values)
		if err != nil {
			return nil, err
		}
		return order.SearchSorted(op, inner, wanted)
	})
}

// Median returns the middle element, or the mean of the middle two, along an axis or of all. It takes KeepDims.
// Integers and bools give Float64. A NaN among the elements gives NaN, and so do no elements.
//
// Unlike NumPy's, it takes one axis or all of them.
func (a *Array) Median(axis ...int) *Array {
	inner, r := a.reduction("Median", kernel.Sum, axis)
	return produce("Median", func(op *engine.Op) (*engine.Array, error) { return order.Median(op, inner, r.Axes, r.KeepDims) })
}

// Quantile interpolates linearly at rank q·(n-1) among the n elements along an axis, or among all. q is from
// 0 to 1. It takes KeepDims. Integers give Float64, and a NaN among the elements gives NaN. Bools, complex
// numbers and no elements are errors.
//
// Unlike NumPy's, it takes one q, and one axis or all of them, and the gap between two signed integers never overflows.
func (a *Array) Quantile(q float64, axis ...int) *Array {
	inner, r := a.reduction("Quantile", kernel.Sum, axis)
	return produce("Quantile", func(op *engine.Op) (*engine.Array, error) { return order.Quantile(op, inner, q, r.Axes, r.KeepDims) })
}
