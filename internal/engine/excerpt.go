package engine

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/internal/snapshot"
)

// maxExcerpt bounds the values of an excerpt, which arrays with many axes would multiply.
const maxExcerpt = 1 << 20

// Excerpt returns a's values; if there are more than threshold, only edge from each end of each axis.
// It computes a pending array, and otherwise changes nothing and counts as no traffic.
func (op *Op) Excerpt(a *Array, threshold, edge int) (snapshot.Excerpt, error) {
	e := snapshot.Excerpt{DType: a.DType(), Shape: a.Shape(), Shown: a.Shape()}
	for axis, length := range e.Shape {
		if a.Size() > threshold && length > 2*edge {
			e.Shown[axis] = 2 * edge
		}
	}
	if plan.Size(e.Shown) > maxExcerpt {
		return e, fmt.Errorf("shape %v has too many axes to be printed; print a slice of it", e.Shape)
	}
	e.Values = make([]kernel.Scalar, plan.Size(e.Shown))
	return e, op.corners(a, &e, plan.Whole(e.Shape), 0)
}

// corners fills in the shown part of a region, whose axes before axis are already cut down.
func (op *Op) corners(a *Array, e *snapshot.Excerpt, region plan.Region, axis int) error {
	if axis == len(region) {
		values, err := op.Scalars(a.Part(region), exchange.Glance)
		for n, value := range values {
			e.Values[shownAt(e, region, n)] = value
		}
		return err
	}
	length, half := e.Shape[axis], e.Shown[axis]/2
	if e.Shown[axis] == length {
		return op.corners(a, e, region, axis+1)
	}
	if err := op.corners(a, e, region.With(axis, plan.Span(0, half)), axis+1); err != nil {
		return err
	}
	return op.corners(a, e, region.With(axis, plan.Span(length-half, length)), axis+1)
}

// shownAt returns where element n of a corner belongs among an excerpt's values.
func shownAt(e *snapshot.Excerpt, corner plan.Region, n int) (at int) {
	for axis, stride := len(corner)-1, 1; axis >= 0; axis-- {
		index := corner[axis].At(n % corner[axis].Count)
		if corner[axis].Start > 0 {
			index -= e.Shape[axis] - e.Shown[axis]
		}
		at, n, stride = at+index*stride, n/corner[axis].Count, stride*e.Shown[axis]
	}
	return at
}
