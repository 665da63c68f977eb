package order

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// column is an array that the operation made for itself, and the places of its blocks. Its zero value is none.
type column struct {
	*engine.Array
	places []engine.Place
}

// table is keys, and perhaps a payload that lies as they do. After a failure its methods do nothing,
// so a caller needs to look at err only before it uses a column.
type table struct {
	op            *engine.Op
	form          engine.Form
	axis          int
	falling       bool
	keys, payload column
	err           error
}

func (t *table) free() {
	t.op.Free(t.keys.Array)
	t.op.Free(t.payload.Array)
}

func (t *table) step(build func(s *engine.Step) error) {
	if t.err == nil {
		t.err = t.op.Step(build)
	}
}

// newColumn returns a column that a step is to write.
func (t *table) newColumn(s *engine.Step, dtype kernel.DType) (c column) {
	f := t.form
	f.DType = dtype
	c.Array, c.places = s.NewArray(f)
	return c
}

// column returns a new column, which fill writes.
func (t *table) column(dtype kernel.DType, fill func(s *engine.Step, places []engine.Place)) (c column) {
	t.step(func(s *engine.Step) error {
		c = t.newColumn(s, dtype)
		fill(s, c.places)
		return nil
	})
	if t.err != nil {
		return column{}
	}
	return c
}

// copied returns a column with the elements of a computed array, which has the table's shape.
func (t *table) copied(a *engine.Array) column {
	return t.column(a.DType(), func(s *engine.Step, places []engine.Place) { deliver(t.op, s, a, places) })
}

// deliver copies the elements of a computed array to places in its indices.
func deliver(op *engine.Op, s *engine.Step, a *engine.Array, places []engine.Place) {
	var pieces []exchange.Piece
	for _, dst := range places {
		for _, src := range engine.Locate(a, dst.Extent, dst.Access.Device) {
			pieces = append(pieces, engine.Piece(dst, src))
		}
	}
	s.Move(pieces, a.DType(), op.Purpose(exchange.Elements))
}

// sortBlock adds the sort of a block's rows to a step. r says where the keys come from, and what is known of them.
func (t *table) sortBlock(s *engine.Step, block int, r device.Sort) {
	keys := t.keys.places[block]
	if r.Length = keys.Extent[t.axis].Count; r.Length < 2 {
		return
	}
	r.Rows, r.Keys, r.KeyType, r.Falling = keys.Extent.Size()/r.Length, keys.Access.Buffer, t.keys.DType(), t.falling
	if t.payload.Array != nil {
		r.Payload, r.PayloadType = t.payload.places[block].Access.Buffer, t.payload.DType()
	}
	s.Phase(func() { s.Call(keys.Access.Device, r) })
}

// sortBlocks sorts the rows of each block. Its step may be built again after some are sorted, which does no harm.
func (t *table) sortBlocks() {
	t.step(func(s *engine.Step) error {
		for block := range t.keys.places {
			t.sortBlock(s, block, device.Sort{})
		}
		return nil
	})
}

// splitRows returns, for each row that no block has whole, the blocks that are its runs.
func (t *table) splitRows() (rows [][]int) {
	for i, home := range t.form.Homes {
		switch along := home.Region[t.axis]; {
		case along.Count == t.form.Shape[t.axis]:
		case along.Start == 0:
			rows = append(rows, []int{i})
		default:
			rows[len(rows)-1] = append(rows[len(rows)-1], i)
		}
	}
	return rows
}

// sort orders each row. The blocks of a split row have no other row.
func (t *table) sort() {
	t.sortBlocks()
	t.merge()
}

// span returns a part of each row of a place.
func (t *table) span(p engine.Place, along plan.Range) engine.Place {
	return p.Part(p.Extent.With(t.axis, along))
}

// copyOf returns the copy between two places of one shape.
func copyOf(dst, src engine.Place) exchange.Piece {
	return exchange.Piece{Shape: src.Extent.Shape(), To: dst.Access, From: src.Access}
}

// result returns the elements of a column as an array in a form: the column itself if it lies so. It uses the column up.
func (t *table) result(c *column, f engine.Form) (*engine.Array, error) {
	if t.err != nil {
		return nil, t.err
	}
	a := c.Array
	*c = column{}
	sameOrder := slices.Equal(f.Order, t.form.Order) || slices.IsSorted(f.Order) && t.form.Order == nil
	if f.DType == a.DType() && sameOrder && f.Homes.Equal(t.form.Homes) {
		return a, nil
	}
	defer t.op.Free(a)
	return convert(t.op, a, f)
}

// convert returns a copy of a computed array in the dtype and the blocks of a form.
func convert(op *engine.Op, a *engine.Array, f engine.Form) (*engine.Array, error) {
	if f.DType == a.DType() {
		return op.Reshard(a, f)
	}
	return op.Compute(f, engine.Read(a).Cast(f.DType))
}

// blank returns an array that has no elements.
func blank(op *engine.Op, f engine.Form) (*engine.Array, error) {
	a, _, err := op.Allocate(f)
	return a, err
}
