package engine

import (
	"math"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Resident returns where the values of e over a region already lie on a device, with those strides, if they do.
// A routine can then read them in place. e must have been through Op.Ready.
func Resident(e *Expr, region plan.Region, on int, strides []int) (Place, bool) {
	if e.source == nil || e.source.dir == nil {
		return Place{}, false
	}
	in := input{e, e.view}
	found := in.narrow(in.find(region, on), region)
	if len(found) != 1 || found[0].Access.Device != on {
		return Place{}, false
	}
	for axis, along := range region {
		if along.Count > 1 && found[0].Access.Strides[axis] != strides[axis] {
			return Place{}, false
		}
	}
	return found[0], true
}

// RowMajor returns where the values of e, over a shape, lie densely for a region on a device: in place, or else in scratch.
func (s *Step) RowMajor(e *Expr, shape []int, region plan.Region, on int, cargo exchange.Cargo) device.Access {
	place, ok := Resident(e, region, on, plan.RowMajor(region.Shape()))
	if !ok {
		place = s.Temporary(on, e.dtype.Size(), region)
		s.Run(Job{Shape: shape, Value: e, Targets: []Place{place}, Why: s.op.Purpose(cargo)})
	}
	return place.Access
}

// Sixteenth returns a sixteenth of the smallest memory limit among the devices of some blocks, in bytes.
// Scratch of that size is seldom refused.
func (op *Op) Sixteenth(homes plan.Placement) int {
	least := int64(math.MaxInt64)
	for _, id := range homes.Devices() {
		least = min(least, op.fabric.Device(id).Info().Memory)
	}
	return int(least / 16)
}

// MaxSlabBytes is the most scratch that is worth filling for one call of a routine.
const MaxSlabBytes = 64 << 20

// Total combines the elements of a place along an axis into another on the same device, which has one
// index on that axis and the accumulator's dtype.
func (s *Step) Total(how kernel.Reduction, t kernel.DType, from Place, axis int, into Place) {
	axes := make([]bool, len(from.Extent))
	target := Place{from.Extent, into.At(into.Extent)}
	axes[axis], target.Access.Strides[axis] = true, 0
	s.Run(Job{
		Shape: from.Extent.Bounds(), Value: Load(t, from), Targets: []Place{target},
		reduce: &reduction{Reduction: how, axes: axes, into: how.Accumulator(t)},
	})
}

// Vector returns scratch for n elements.
func (s *Step) Vector(on int, t kernel.DType, n int) Place {
	return s.Temporary(on, t.Size(), plan.Whole([]int{n}))
}

// ReadBack returns memory that holds a place's elements once the step has been flushed. They count as overhead.
// On dry devices that flush fails.
func (s *Step) ReadBack(p Place, t kernel.DType) []byte {
	if s.op.Dry() {
		s.Doom(ErrDataDecides)
	}
	return s.ReadOrZeros(p, t)
}

// ReadOrZeros is ReadBack for what a plan can do without, such as the outcome of a check. Dry devices give zeros.
func (s *Step) ReadOrZeros(p Place, t kernel.DType) []byte {
	data := make([]byte, p.Extent.Size()*t.Size())
	s.Download([]exchange.Piece{Piece(InGo(p.Extent), p)}, data, t, exchange.Purpose{Cargo: exchange.Overhead})
	return data
}
