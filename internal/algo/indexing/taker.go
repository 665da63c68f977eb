package indexing

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// taker fills the result of a Take.
type taker struct {
	puller
	index *engine.Array
	named func(index *engine.Array) *engine.Expr // the source's rows that a view of the index names
	shape []int                                  // of the result
}

// fill goes in rounds, as long as there is scratch for.
func (t taker) fill(homes []engine.Place) error {
	longest := 0
	for _, home := range homes {
		longest = max(longest, t.indices(home.Extent).Size())
	}
	return inRounds(t.op, longest, func(s *engine.Step, from, to int) error { return t.round(s, homes, from, to) })
}

// indices returns the part of the index that a region of the result comes from.
func (t taker) indices(r plan.Region) plan.Region { return r[t.axis : t.axis+t.index.NDim()] }

// round fills, in each home, the rows of its indices number from to to-1.
func (t taker) round(s *engine.Step, homes []engine.Place, from, to int) error {
	t.begin(s)
	length := t.source.Shape()[t.axis]
	var requests []request
	var turns []exchange.Piece
	for _, home := range homes {
		indices, on := t.indices(home.Extent), home.Access.Device
		for _, slab := range indices.Slabs(from, min(to, indices.Size()), to) {
			part := home.Part(splice(home.Extent, t.axis, len(slab), slab...))
			pieces := t.pieces(engine.Place{Extent: splice(part.Extent, t.axis, len(slab), plan.Span(0, length)), Access: part.Access})
			if !slices.ContainsFunc(pieces, func(p engine.Place) bool { return p.Access.Device != on || p.Extent[t.axis].Count < length }) {
				t.gather(part, pieces, engine.Place{})
				continue
			}
			out, even := flatten(part, t.axis, len(slab))
			if !even {
				straight := s.Temporary(on, t.source.DType().Size(), part.Extent)
				out, _ = flatten(straight, t.axis, len(slab))
				turns = append(turns, engine.Piece(part, straight))
			}
			keys := keysOf(t.op, s, t.named(t.index).Cast(t.keys), t.index.Shape(), slab, on)
			if t.foresee != nil && length > maxForeseen {
				return errTooManyToForesee
			}
			requests = append(requests, request{keys, out, slab})
		}
	}
	err := t.pull(requests)
	s.Move(turns, t.source.DType(), exchange.Purpose{})
	return err
}

// gather fills a part of the result whose device has every row, with one kernel and no array of keys. If missed has a buffer, it asks
// the device to note there whether an index was out of range, and reports whether the device will.
func (t taker) gather(part engine.Place, pieces []engine.Place, missed engine.Place) bool {
	slab, checked := t.indices(part.Extent), true
	index := t.named(t.index.Spread(t.shape, t.axis))
	for _, piece := range pieces {
		from := rowsOf(piece.Extent, t.axis, 1).among(piece)
		from.Extent = splice(from.Extent, t.axis, 1, slab...)
		from.Access.Strides = splice(from.Access.Strides, t.axis, 1, make([]int, len(slab))...)
		job := engine.Job{
			Shape: t.shape, Value: engine.Gather(t.source.DType(), from, index),
			Targets: []engine.Place{part.Part(from.Extent)}, Why: t.op.Purpose(exchange.Overhead),
		}
		checked = t.step.Gather(job, missed) && checked
	}
	return checked
}
