package indexing

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// rows is the indices of a job that handles some rows: slices across one axis, numbered from 0.
type rows struct {
	region plan.Region
	axis   int
}

// rowsOf returns count rows that are as wide as a region is on its other axes.
func rowsOf(region plan.Region, axis, count int) rows {
	return rows{region.With(axis, plan.Span(0, count)), axis}
}

// each gives every element of a row that row's entry in a vector.
func (r rows) each(t kernel.DType, v engine.Place) *engine.Expr {
	v.Extent, v.Access.Strides = r.region, make([]int, len(r.region))
	v.Access.Strides[r.axis] = 1
	return engine.Load(t, v)
}

// among returns a place from which a gather or a scatter reaches any row of p.
func (r rows) among(p engine.Place) engine.Place {
	a := p.At(r.region.With(r.axis, p.Extent[r.axis]))
	a.Pitch, a.Limit = a.Strides[r.axis], p.Extent[r.axis].Count
	a.Strides[r.axis] = 0
	return engine.Place{Extent: r.region, Access: a}
}

// store writes the rows one after another.
func (r rows) store(s *engine.Step, dst engine.Place, value *engine.Expr) {
	s.Run(engine.Job{Shape: r.region.Bounds(), Value: value, Targets: []engine.Place{dst}})
}

// scatter writes each row where index says.
func (r rows) scatter(s *engine.Step, dst engine.Place, index, value *engine.Expr, why exchange.Purpose) {
	s.Run(engine.Job{Shape: r.region.Bounds(), Value: value, Index: index, Targets: []engine.Place{r.among(dst)}, Why: why})
}

// flatten joins n axes of a place, from first on, into one. It reports whether they lie evenly enough.
func flatten(p engine.Place, first, n int) (engine.Place, bool) {
	stride, count := 0, 1
	for axis := first + n - 1; axis >= first; axis-- {
		length := p.Extent[axis].Count
		if count == 1 {
			stride = p.Access.Strides[axis]
		} else if length > 1 && p.Access.Strides[axis] != stride*count {
			return p, false
		}
		count *= length
	}
	p.Extent = splice(p.Extent, first, n, plan.Span(0, count))
	p.Access.Strides = splice(p.Access.Strides, first, n, stride)
	return p, true
}

// splice returns a copy of s with n elements, from first on, replaced.
func splice[S ~[]E, E any](s S, first, n int, with ...E) S {
	return slices.Concat(s[:first], S(with), s[first+n:])
}
