package indexing

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Take returns the rows of a, across an axis, that index names. The result lies as the index does.
func Take(op *engine.Op, a, index *engine.Array, axis int) (*engine.Array, error) {
	axis, shape, err := taken(a, index, axis)
	if err != nil {
		return nil, err
	}
	if err := prepare(op, index); err != nil {
		return nil, err
	}
	f := takenForm(a, index, axis, shape)
	if result := takeChecking(op, a, index, f); result != nil {
		return result, nil
	}
	if err := checkRange(op, index, axis, a.Shape()[axis]); err != nil {
		return nil, err
	}
	return take(op, a, index, axis, f, nil)
}

// takenForm returns the form of Take's result, which has that shape.
func takenForm(a, index *engine.Array, axis int, shape []int) engine.Form {
	from, f := slices.Repeat([]int{plan.NoAxis}, index.NDim()), a.Form()
	if f.Order = nil; index.Foreign() {
		f.Homes = f.Operand().Carried(splice(plan.Counting(a.NDim()), axis, 1, from...), shape, min(axis, len(shape)-1))
	} else {
		f.Homes, f.Hint = nil, index.Form().Hint
		for _, home := range index.Form().Homes {
			home.Region = splice(plan.Whole(shape), axis, index.NDim(), home.Region...)
			f.Homes = append(f.Homes, home)
		}
		if a.NDim() == 1 {
			f.Order = index.Form().Order
		}
	}
	f.Shape = shape
	return f
}

// taken returns the axis counted from the front, and the shape of the rows that index names.
func taken(a, index *engine.Array, axis int) (int, []int, error) {
	axis, err := plan.AxisOf(axis, a.Shape())
	if err != nil {
		return 0, nil, err
	}
	shape := splice(a.Shape(), axis, 1, index.Shape()...)
	return axis, shape, plan.CheckShape(shape)
}

// TakeInto sets recv[k] = send[index[k]] along axis 0. recv may be send.
func TakeInto(op *engine.Op, send, index, recv *engine.Array) error {
	shape, err := checkExchange(op, send, index, recv)
	if err != nil {
		return err
	}
	arrived, err := take(op, send, index, 0, engine.Form{DType: send.DType(), Shape: shape, Homes: recv.Homes()}, nil)
	if err != nil {
		return err
	}
	defer op.Free(arrived)
	return op.Write(recv, engine.Read(arrived))
}

// checkExchange refuses the operands of an exchange along axis 0, or returns the shape that arrives. recv may be nil.
func checkExchange(op *engine.Op, send, index, recv *engine.Array) ([]int, error) {
	_, shape, err := taken(send, index, 0)
	if err != nil {
		return nil, err
	}
	if recv != nil {
		if !slices.Equal(shape, recv.Shape()) {
			return nil, fmt.Errorf("an index of shape %v takes shape %v from send's %v, but recv has shape %v",
				index.Shape(), shape, send.Shape(), recv.Shape())
		}
		err = engine.CheckCast(send.DType(), recv.DType())
	}
	return shape, errors.Join(err, check(op, index, 0, send.Shape()[0]))
}

// Permute returns a with its rows across axis 0 in the order of a permutation, which is not checked.
// On dry devices, order is called for a function that gives its elements.
func Permute(op *engine.Op, a, permutation *engine.Array, order func() func(int) int) (*engine.Array, error) {
	if err := op.Prepare(permutation); err != nil {
		return nil, err
	}
	if !op.Dry() {
		return take(op, a, permutation, 0, a.Form(), nil)
	}
	return take(op, a, permutation, 0, a.Form(), order())
}

// take fills a new array of that form. foresee may be nil.
func take(op *engine.Op, a, index *engine.Array, axis int, f engine.Form, foresee foresight) (*engine.Array, error) {
	if err := op.Settle(a); err != nil {
		return nil, err
	}
	return fromFewBlocks(op, a, axis, index.Size(), func(source *engine.Array, renumber renumbering) (*engine.Array, error) {
		p := puller{op: op, source: source, axis: axis, keys: keyType(source.Shape()[axis], index.Size()), inRounds: true}
		named := func(index *engine.Array) *engine.Expr { return renumber(fromFront(index, a.Shape()[axis])) }
		if p.foresee = foresee; foresee != nil && source != a {
			d, _ := dealOf(a.Form(), axis)
			p.foresee = func(place int) int { return d.packedNumber(foresee(place)) }
		}
		result, err := filled(op, f, taker{p, index, named, f.Shape}.fill)
		return result, bounded(err, f)
	})
}

// filled returns a new array. fill gets each element of a device once, though its homes may overlap.
func filled(op *engine.Op, f engine.Form, fill func(homes []engine.Place) error) (*engine.Array, error) {
	result, homes, err := op.Allocate(f)
	if err != nil {
		return nil, err
	}
	homes, repeats := engine.Distinct(homes)
	if err = fill(homes); err == nil && len(repeats) > 0 {
		err = op.Step(func(s *engine.Step) error {
			s.Move(repeats, f.DType, exchange.Purpose{})
			return nil
		})
	}
	if err != nil {
		op.Free(result)
		return nil, err
	}
	return result, nil
}

// fill goes in rounds, as long as there is scratch for.
func (t taker) fill(homes []engine.Place) error {
	longest := 0
	for _, home := range homes {
		longest = max(longest, t.indices(home.Extent).Size())
	}
	return inRounds(t.op, longest, func(s *engine.Step, from, to int) error { return t.round(s, homes, from, to) })
}

// inRounds has steps do the work on the items 0 to longest-1, in as few of them as there is scratch for.
func inRounds(op *engine.Op, longest int, round func(s *engine.Step, from, to int) error) error {
	for done, limit := 0, longest; done < longest; {
		err := op.Step(func(s *engine.Step) error { return round(s, done, done+limit) })
		if engine.IsFull(err) && limit > max(1, longest/maxRounds) {
			limit = intmath.CeilDiv(limit, 4)
			continue
		}
		if err != nil {
			return err
		}
		done += limit
	}
	return nil
}

// Beyond about this many rounds, a device counts as full.
const maxRounds = 256

type taker struct {
	puller
	index *engine.Array
	named func(index *engine.Array) *engine.Expr // the source's rows that a view of the index names
	shape []int                                  // of the result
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

// gather fills a part of the result whose device has every row, with one kernel and no array of keys.
// See Step.Gather for missed and the result.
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
