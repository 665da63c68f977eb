package order

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/algo/indexing"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// TopK returns the k greatest elements of each row along the last axis, in falling order, and their indices.
// Each device ranks what it has of a row, and only its best k go on.
func TopK(op *engine.Op, a *engine.Array, k int) (values, indices *engine.Array, err error) {
	axis, err := plan.AxisOf(-1, a.Shape())
	if err != nil {
		return nil, nil, err
	}
	f := a.Form()
	if k < 0 || k > f.Shape[axis] {
		return nil, nil, fmt.Errorf("k is %d, but must be from 0 to %d, the length of the last axis", k, f.Shape[axis])
	}
	shape := append(a.Shape()[:axis], k)
	valueForm := engine.Form{DType: f.DType, Shape: shape, Homes: f.Operand().Carried(append(intmath.Counting(axis), plan.NoAxis), shape, 0)}
	indexForm := valueForm
	indexForm.DType = kernel.Int64
	if plan.Size(shape) == 0 {
		if values, err = blank(op, valueForm); err == nil {
			indices, err = blank(op, indexForm)
		}
		return values, indices, err
	}
	if axis == 0 && worthSifting(op, a) {
		values, indices, err = siftedBest(op, a, valueForm, indexForm)
		if !engine.IsFull(err) && (values != nil || err != nil) {
			return values, indices, err
		}
	}
	return sortedBest(op, a, valueForm, indexForm)
}

// siftedBest is sortedBest for a vector, whose greatest elements it sifts out first. It returns nil if the sieve fails.
func siftedBest(op *engine.Op, a *engine.Array, valueForm, indexForm engine.Form) (values, indices *engine.Array, err error) {
	s, err := sieveFor(op, a, a.Size()-valueForm.Shape[0], a.Size()-1)
	if s.mask == nil {
		return nil, nil, err
	}
	defer op.Free(s.mask)
	if s.passed < valueForm.Shape[0] {
		return nil, nil, nil
	}
	places, err := indexing.Nonzero(op, s.mask)
	if err != nil {
		return nil, nil, err
	}
	defer op.Free(places[0])
	near, err := indexing.Filter(op, a, s.mask)
	if err != nil {
		return nil, nil, err
	}
	defer op.Free(near)
	values, among, err := sortedBest(op, near, valueForm, indexForm)
	if err != nil {
		return nil, nil, err
	}
	defer op.Free(among)
	taken, err := indexing.Take(op, places[0], among, 0)
	if err != nil {
		return nil, nil, err
	}
	defer op.Free(taken)
	indices, err = op.Reshard(taken, indexForm)
	return values, indices, err
}

// sortedBest returns the greatest elements of each row and their indices, in forms whose last axis says how many.
func sortedBest(op *engine.Op, a *engine.Array, valueForm, indexForm engine.Form) (values, indices *engine.Array, err error) {
	shape := valueForm.Shape
	t := best(op, a, shape[len(shape)-1])
	defer t.free()
	if t.err != nil {
		return nil, nil, t.err
	}
	if values, err = convert(op, t.keys.Part(plan.Whole(shape)), valueForm); err == nil {
		indices, err = convert(op, t.payload.Part(plan.Whole(shape)), indexForm)
	}
	return values, indices, err
}

// best returns a table whose rows begin with the k greatest of a's, and has their indices as its payload.
func best(op *engine.Op, a *engine.Array, k int) *table {
	axis := a.NDim() - 1
	bands := bandsOf(a.Form(), axis)
	own := ranked(op, a, bands)
	if own.err != nil || len(own.form.Homes) == wholeBlocks(bands) {
		return own
	}
	chosen := own.leaders(bands, k)
	own.free()
	t := &table{op: op, form: sortingForm(chosen.form, axis), axis: axis, falling: true, err: chosen.err}
	if t.err == nil {
		t.keys, t.payload = t.copied(chosen.keys.Array), t.copied(chosen.payload.Array)
	}
	chosen.free()
	if slices.ContainsFunc(bands, band.interleaved) {
		t.byPayload((*table).sort)
	}
	t.sort()
	return t
}

// wholeBlocks counts the blocks that have whole rows.
func wholeBlocks(bands []band) (count int) {
	for _, b := range bands {
		count += len(b.holders)
	}
	return count
}

// interleaved reports whether some share of a band is not one span.
func (b band) interleaved() bool {
	return slices.ContainsFunc(b.shares, func(s share) bool { return len(s.ranges) > 1 || s.ranges[0][0].Step > 1 })
}

// byPayload calls sort with the payload as the keys, in rising order. A later stable sort then breaks ties by index.
func (t *table) byPayload(sort func(*table)) {
	falling := t.falling
	t.keys, t.payload, t.falling = t.payload, t.keys, false
	sort(t)
	t.keys, t.payload, t.falling = t.payload, t.keys, falling
}

// ranked returns a table in which each block has one device's share of some rows in falling order, with their indices.
func ranked(op *engine.Op, a *engine.Array, bands []band) *table {
	axis := a.NDim() - 1
	t := &table{op: op, form: tableForm(a.Form(), axis, bands, band.blocks), axis: axis, falling: true, err: op.Settle(a)}
	var ranges []plan.Set // along the axis, of each block
	for _, b := range bands {
		ranges = append(ranges, slices.Repeat([]plan.Set{plan.SetOf(b.rows[axis:])}, len(b.holders))...)
		for _, s := range b.shares {
			ranges = append(ranges, s.ranges)
		}
	}
	t.load(a, withIndices, func(block int, place engine.Place) (parts []engine.Place) {
		for _, along := range ranges[block] {
			place.Extent = place.Extent.With(axis, along[0])
			parts = append(parts, place)
			place.Access.Offset += along.Size()
		}
		return parts
	})
	if slices.ContainsFunc(bands, func(b band) bool { return slices.ContainsFunc(b.shares, func(s share) bool { return !s.rising() }) }) {
		t.byPayload((*table).sortBlocks) // so that equal keys go by their indices
		t.sortBlocks()
	}
	return t
}

// leaders returns a table with the first k elements of each row of each block, on the same devices. So that
// all rows are equally long, the blocks of a band with fewer shares than another give more.
func (t *table) leaders(bands []band, k int) *table {
	length := k
	for _, b := range bands {
		length = max(length, b.offered(k))
	}
	chosen := &table{op: t.op, form: engine.Form{Shape: append(slices.Clone(t.form.Shape[:t.axis]), length)}, axis: t.axis}
	var from []int // for each of its blocks
	block := 0
	for _, b := range bands {
		extra, at := length-b.offered(k), 0
		for _, home := range b.blocks(t.axis) {
			count := length
			if has := home.Region[t.axis].Count; len(b.shares) > 0 {
				count = min(has, k+extra)
				extra -= count - min(has, k)
			}
			home.Region = home.Region.With(t.axis, plan.Span(at, at+count))
			chosen.form.Homes, from = append(chosen.form.Homes, home), append(from, block)
			block, at = block+1, (at+count)%length
		}
	}
	heads := func(c column) column {
		return chosen.column(c.DType(), func(s *engine.Step, places []engine.Place) {
			pieces := make([]exchange.Piece, len(places))
			for i, place := range places {
				pieces[i] = exchange.Piece{Shape: place.Extent.Shape(), To: place.Access, From: c.places[from[i]].Access}
			}
			s.Move(pieces, c.DType(), exchange.Purpose{})
		})
	}
	chosen.keys, chosen.payload = heads(t.keys), heads(t.payload)
	return chosen
}

// offered returns how many elements of a row the shares of a band have among their best k.
func (b band) offered(k int) (count int) {
	for _, s := range b.shares {
		count += min(k, s.ranges.Size())
	}
	return count
}
