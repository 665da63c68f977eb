package xarray

import (
	"github.com/xrepl-go/xrepl/internal/algo/indexing"
	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/engine"
)

// Take is a[index], along axis 0 by default. The index is an integer array, in any layout, or a Go slice
// of integers; one out of range is an error. The result is laid out as an index array is.
func (a *Array) Take(index any, axis ...int) *Array {
	inner, index, along := a.inner("Take"), argument("Take", index), optional("Take", "axis", axis, 0)
	return produce("Take", func(op *engine.Op) (*engine.Array, error) {
		rows, err := call.Array(op, index)
		if err != nil {
			return nil, err
		}
		return indexing.Take(op, inner, rows, along)
	})
}

// Filter is a[mask], in row-major order. The mask is of Bool, and has the shape of a's first axes.
// Elements stay on their devices where the order allows.
//
// Unlike NumPy, it refuses a mask of another shape even if the mask has no elements, as does SetWhere.
func (a *Array) Filter(mask *Array) *Array {
	inner, selected := a.inner("Filter"), mask.inner("Filter")
	return produce("Filter", func(op *engine.Op) (*engine.Array, error) { return indexing.Filter(op, inner, selected) })
}

// TakeAlong returns, for each element of index, the element that it names in its own line of a along an
// axis, as numpy.take_along_axis does. The index has as many axes as a, and the other axes broadcast;
// one out of range is an error. If a is split on other axes only, so is the result, and only indices move.
//
// Unlike NumPy, it refuses an index that is out of range even where the result has no elements.
func (a *Array) TakeAlong(index *Array, axis int) *Array {
	inner, picks := a.inner("TakeAlong"), index.inner("TakeAlong")
	return produce("TakeAlong", func(op *engine.Op) (*engine.Array, error) { return indexing.TakeAlong(op, inner, picks, axis) })
}

// Nonzero returns, for each axis, the Int64 indices of the elements that are not zero, in row-major
// order. NaN is not zero. They lie as the result of Filter would.
func (a *Array) Nonzero() []*Array {
	inner := a.inner("Nonzero")
	found := must("Nonzero", func(op *engine.Op) ([]*engine.Array, error) { return indexing.Nonzero(op, inner) })
	indices := make([]*Array, len(found))
	for axis, along := range found {
		indices[axis] = (*Array)(along)
	}
	return indices
}
