package indexing

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// TakeAlong returns, for each element of index, the element that it names in its own line of a along
// an axis. The other axes broadcast.
func TakeAlong(op *engine.Op, a, index *engine.Array, axis int) (*engine.Array, error) {
	axis, err := plan.AxisOf(axis, a.Shape())
	if err != nil {
		return nil, err
	}
	if index.NDim() != a.NDim() {
		return nil, fmt.Errorf("an index of shape %v must have as many axes as shape %v; add one with ExpandDims, or use Take", index.Shape(), a.Shape())
	}
	length := a.Shape()[axis]
	shape, err := plan.Broadcast(splice(a.Shape(), axis, 1, 1), index.Shape())
	if err != nil {
		return nil, fmt.Errorf("an index of shape %v and shape %v do not broadcast on the axes other than %d", index.Shape(), a.Shape(), axis)
	}
	if err := check(op, index, axis, length); err != nil {
		return nil, err
	}
	f := alongForm(a.Form(), index.Form(), axis, shape)
	if a.NDim() == 1 {
		return take(op, a, index, axis, f, nil)
	}
	if err := op.Settle(a); err != nil {
		return nil, err
	}
	return fromFewBlocks(op, a, axis, plan.Size(shape), func(source *engine.Array, renumber renumbering) (*engine.Array, error) {
		source = source.Spread(splice(shape, axis, 1, source.Shape()[axis]), 0)
		p := puller{op: op, source: source, axis: axis, keys: kernel.Int64}
		result, err := filled(op, f, picker{p, renumber(fromFront(index.Spread(shape, 0), length)), shape}.fill)
		return result, bounded(err, f)
	})
}

// alongForm follows a where its lines are whole, so that only indices move. Else it follows the index,
// unless that would gather the result of a split array.
func alongForm(a, index engine.Form, axis int, shape []int) engine.Form {
	forms := []engine.Form{index}
	if !a.Homes.Splits(axis, a.Shape[axis]) {
		lines := engine.Form{Shape: splice(a.Shape, axis, 1, shape[axis]), Hint: a.Hint}
		for _, home := range a.Homes {
			lines.Homes = append(lines.Homes, plan.Home{Device: home.Device, Region: home.Region.With(axis, plan.Span(0, shape[axis]))})
		}
		forms = []engine.Form{lines, index}
	} else if len(index.Homes.Filled()) == 1 || !index.Homes.IsSplit(index.Shape) {
		from := intmath.Counting(len(shape))
		for other, length := range a.Shape {
			if length != shape[other] {
				from[other] = plan.NoAxis
			}
		}
		return engine.Form{DType: a.DType, Shape: shape, Homes: a.Operand().Carried(from, shape, axis), Hint: a.Hint}
	}
	var operands []plan.Operand
	for _, f := range forms {
		operands = append(operands, f.Operand())
	}
	homes, decider := plan.Elementwise(shape, operands)
	return engine.Form{DType: a.DType, Shape: shape, Homes: homes, Hint: forms[decider].Hint}
}

// picker pulls single elements, where a taker pulls rows.
type picker struct {
	puller
	index *engine.Expr // of the source's rows
	shape []int        // of the result and of the index
}

// bundle is the elements that a device wants of some lines, all of which the same pieces of the source cut.
type bundle struct {
	pieces []engine.Place // each as wide as the bundle
	out    engine.Place   // dense scratch
	sorted buckets
}

// fill fills the homes of the result, in as few rounds as there is scratch for.
func (p picker) fill(homes []engine.Place) error {
	longest := 0
	for _, home := range homes {
		longest = max(longest, home.Extent.Size())
	}
	return inRounds(p.op, longest, func(s *engine.Step, from, to int) error {
		var parts []engine.Place
		for _, home := range homes {
			for _, slab := range home.Extent.Slabs(from, min(to, home.Extent.Size()), to) {
				parts = append(parts, home.Part(slab))
			}
		}
		return p.round(s, parts)
	})
}

// round fills some parts of the result.
func (p picker) round(s *engine.Step, parts []engine.Place) error {
	p.begin(s)
	var bundles []bundle
	var returns []exchange.Piece
	for _, group := range byReach(p.puller, parts, func(part engine.Place) engine.Place { return part }) {
		for _, pieces := range p.columns(group[0]) {
			if len(pieces) == 1 && pieces[0].Access.Device == group[0].Access.Device {
				p.gather(group, pieces[0])
				continue
			}
			b, back := p.ask(group, pieces)
			bundles, returns = append(bundles, b), append(returns, back...)
		}
	}
	if err := s.Flush(); err != nil {
		return err
	}
	var orders []order
	for _, b := range bundles {
		orders = append(orders, p.orders(b)...)
	}
	p.carryOut(orders)
	s.Move(returns, p.source.DType(), exchange.Purpose{})
	return nil
}

// columns cuts what a part may need across the other axes, into lists of pieces that are equally wide.
func (p picker) columns(part engine.Place) (columns [][]engine.Place) {
	pieces, across := p.pieces(part), &plan.Finder{}
	for _, piece := range pieces {
		across.Add(piece.Extent.With(p.axis, plan.Span(0, 1)))
	}
	for _, cell := range across.Overlaps(part.Extent.With(p.axis, plan.Span(0, 1))) {
		var column []engine.Place
		for _, i := range cell.Blocks {
			column = append(column, pieces[i].Part(cell.Region.With(p.axis, pieces[i].Extent[p.axis])))
		}
		columns = append(columns, column)
	}
	return columns
}

// gather fills parts from a piece on their own device that has whole lines.
func (p picker) gather(parts []engine.Place, piece engine.Place) {
	for _, part := range parts {
		r := rows{piece.Extent.With(p.axis, part.Extent[p.axis]), p.axis}
		p.step.Run(engine.Job{
			Shape: p.shape, Value: engine.Gather(p.source.DType(), r.among(piece), p.index),
			Targets: []engine.Place{part.Part(r.region)}, Why: p.op.Purpose(exchange.Overhead),
		})
	}
}

// ask sorts the parts' indices, end to end, by the pieces. It also returns the copies from the bundle to the parts.
func (p picker) ask(parts, pieces []engine.Place) (b bundle, returns []exchange.Piece) {
	s, on, total := p.step, parts[0].Access.Device, 0
	for _, part := range parts {
		total += part.Extent[p.axis].Count
	}
	all := pieces[0].Extent.With(p.axis, plan.Span(0, total))
	keys := s.Temporary(on, p.keys.Size(), all)
	b = bundle{pieces: pieces, out: s.Temporary(on, p.source.DType().Size(), all)}
	job, at := engine.Job{Shape: p.shape, Value: p.index, Why: p.op.Purpose(exchange.Overhead)}, 0
	for _, part := range parts {
		along := part.Extent[p.axis]
		own, joined := all.With(p.axis, along), all.With(p.axis, plan.Span(at, at+along.Count))
		job.Targets = append(job.Targets, engine.Place{Extent: own, Access: keys.At(joined)})
		returns = append(returns, engine.Piece(part, engine.Place{Extent: own, Access: b.out.At(joined)}))
		at += along.Count
	}
	s.Run(job)
	b.sorted = bucket(s, keys, p.keys, p.ranges(pieces))
	return b, returns
}

// orders returns what each piece is to give a bundle, with the piece's buffer taken as one long vector.
func (p picker) orders(b bundle) (orders []order) {
	out, _ := flatten(b.out, 0, len(p.shape))
	for _, piece := range b.pieces {
		r := b.sorted.in(piece.Extent[p.axis])
		if r.count == 0 {
			continue
		}
		from, origin := spanned(piece)
		o := order{run: r, rows: rowsOf(from.Extent, 0, r.count), from: from, out: out}
		offset, places := engine.Integer(origin), engine.Load(p.keys, r.places)
		for axis, stride := range piece.Access.Strides {
			at := coordinate(places, b.out.Extent.Shape(), axis)
			if axis == p.axis {
				at = engine.Load(p.keys, r.ordinals)
			} else if piece.Extent[axis].Count == 1 {
				continue
			}
			offset = engine.Apply(kernel.Add, offset, engine.Apply(kernel.Mul, at, engine.Integer(stride)))
		}
		o.rows.store(p.step, r.ordinals, offset)
		orders = append(orders, o)
	}
	return orders
}

// spanned returns the vector from the lowest address of a place to its highest, and its first element's index there.
func spanned(p engine.Place) (v engine.Place, origin int) {
	length := 1
	for axis, along := range p.Extent {
		reach := (along.Count - 1) * p.Access.Strides[axis]
		length, origin = length+max(reach, -reach), origin+max(-reach, 0)
	}
	v = p.Segment(-origin, length)
	v.Access.Strides = []int{1}
	return v, origin
}

// coordinate returns the index on one axis of the elements at some places in the row-major order of a shape.
func coordinate(place *engine.Expr, shape []int, axis int) *engine.Expr {
	if axis < len(shape)-1 {
		place = engine.Apply(kernel.FloorDiv, place, engine.Integer(plan.Size(shape[axis+1:])))
	}
	if axis > 0 {
		place = engine.Apply(kernel.Mod, place, engine.Integer(shape[axis]))
	}
	return place
}
