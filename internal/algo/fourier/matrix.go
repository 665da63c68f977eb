package fourier

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// matrix sees each line along an axis as a matrix in row-major order. Its rows take the place of that
// axis, and its columns are a new one after it.
type matrix struct {
	teams         teams
	flat          engine.Form
	axis          int
	rows, columns int
}

func (m matrix) shape() []int {
	return slices.Replace(slices.Clone(m.flat.Shape), m.axis, m.axis+1, m.rows, m.columns)
}

// split returns blocks in which each team has cut one of the matrices' two axes.
func (m matrix) split(axis int) plan.Placement {
	folded := make(teams, len(m.teams))
	for i, t := range m.teams {
		region := slices.Replace(slices.Clone(t.region), m.axis, m.axis+1, plan.Span(0, m.rows), plan.Span(0, m.columns))
		folded[i] = team{region, t.devices}
	}
	return folded.split(axis, m.shape()[axis])
}

// form returns that of the matrices with each column whole.
func (m matrix) form(t kernel.DType) engine.Form {
	return engine.Form{DType: t, Shape: m.shape(), Homes: m.split(m.axis + 1)}
}

// lines returns the form of lines of some length, split evenly.
func (m matrix) lines(t kernel.DType, length int) engine.Form {
	f := m.flat
	f.DType, f.Shape, f.Homes = t, slices.Clone(f.Shape), m.teams.split(m.axis, length)
	f.Shape[m.axis] = length
	return f
}

// fold replaces the array with the matrices of a value over its shape, padded with zeros.
func (w *work) fold(m matrix, value *engine.Expr) {
	w.next(m.lines(w.precision, m.rows*m.columns), func(s *engine.Step, blocks []engine.Place) { w.pad(s, value, m.axis, blocks) })
	f := m.form(w.precision)
	w.next(f, func(s *engine.Step, blocks []engine.Place) {
		var pieces []exchange.Piece
		finder := f.Homes.Finder()
		for _, src := range folded(w.places, m.axis, m.columns) {
			for i := range finder.Overlapping(src.Extent) {
				common, _ := src.Extent.Intersect(blocks[i].Extent)
				pieces = append(pieces, engine.Piece(blocks[i], src.Part(common)))
			}
		}
		s.Move(pieces, f.DType, w.op.Purpose(exchange.Elements))
	})
}

// unfold replaces the matrices, or their transposes, with their first values in row-major order.
func (w *work) unfold(m matrix, transposed bool, length int) {
	if w.err != nil {
		return
	}
	order := intmath.Counting(w.array.NDim())
	if transposed {
		slices.Reverse(order[m.axis : m.axis+2])
	}
	var source *engine.Array
	source, w.err = w.array.Transpose(order)
	w.next(m.lines(w.precision, length), func(s *engine.Step, blocks []engine.Place) {
		w.deliver(s, source, folded(blocks, m.axis, source.Shape()[m.axis+1]))
	})
}

// folded returns the same memory as places that have a run of an axis, seen as rows of some width. Each
// gives up to three: the end of a row, whole rows, and the start of a row.
func folded(places []engine.Place, axis, width int) (parts []engine.Place) {
	for _, p := range places {
		run, stride := p.Extent[axis], p.Access.Strides[axis]
		rows := plan.Whole([]int{intmath.CeilDiv(run.Stop(), width), width})
		for first, slab := range rows.Slabs(run.Start, run.Stop(), run.Count) {
			part := engine.Place{Extent: slices.Replace(slices.Clone(p.Extent), axis, axis+1, slab...), Access: p.Access}
			part.Access.Offset += (first - run.Start) * stride
			part.Access.Strides = slices.Insert(slices.Clone(p.Access.Strides), axis, width*stride)
			parts = append(parts, part)
		}
	}
	return parts
}
