package order

import (
	"math"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// contents says what a table takes from an array.
type contents bool

const (
	keysAlone   contents = false
	withIndices contents = true // along the axis, as the payload
)

// A partition says which elements of an array fill a table's block: it returns parts of the block's place, in the array's indices.
type partition func(block int, place engine.Place) []engine.Place

// load fills an empty table from a computed array, and sorts each block.
func (t *table) load(a *engine.Array, what contents, partsOf partition) {
	if t.err != nil {
		return
	}
	if t.fill(a, what, partsOf, true); engine.IsFull(t.err) {
		// In a step of their own, the sorts can use the room of the copy's scratch, and of a if nothing else refers to it.
		t.err = nil
		t.fill(a, what, partsOf, false)
		t.sortBlocks()
	}
}

// fill makes the columns in one step. If that also sorts them, it reads the keys where they lie if it can.
func (t *table) fill(a *engine.Array, what contents, partsOf partition, sorted bool) {
	t.step(func(s *engine.Step) error {
		t.keys = t.newColumn(s, a.DType())
		var copied []engine.Place
		sorts := make([]device.Sort, len(t.keys.places))
		for block, place := range t.keys.places {
			parts := partsOf(block, place)
			if sorted && len(parts) == 1 && place.Extent[t.axis].Count > 1 {
				sorts[block].From = bufferOf(a, parts[0])
			}
			if sorts[block].From == 0 {
				copied = append(copied, parts...)
			}
		}
		deliver(t.op, s, a, copied)
		if what == withIndices {
			t.number(s, partsOf)
		}
		for block := 0; sorted && block < len(sorts); block++ {
			t.sortBlock(s, block, sorts[block])
		}
		return nil
	})
	if t.err != nil {
		t.keys, t.payload = column{}, column{}
	}
}

// bufferOf returns a buffer that begins with what a copy of a's elements would put in a dense place, or else zero.
func bufferOf(a *engine.Array, p engine.Place) device.Buffer {
	found, ok := engine.Resident(engine.Read(a), p.Extent, p.Access.Device, p.Access.Strides)
	if !ok || found.Access.Offset != 0 {
		return 0
	}
	return found.Access.Buffer
}

// number makes the payload the index along the axis of each element, in the narrowest dtype.
func (t *table) number(s *engine.Step, partsOf partition) {
	dtype, weights := kernel.Int64, make([]int, len(t.form.Shape))
	weights[t.axis] = 1
	if t.form.Shape[t.axis] <= math.MaxInt32 {
		dtype = kernel.Int32
	}
	t.payload = t.newColumn(s, dtype)
	var targets []engine.Place
	for block, place := range t.payload.places {
		targets = append(targets, partsOf(block, place)...)
	}
	s.Run(engine.Job{Shape: t.form.Shape, Value: engine.Position(t.form.Shape, weights).Cast(dtype), Targets: targets})
}
