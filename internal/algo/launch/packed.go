package launch

import (
	"cmp"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// packed is the room for a window of lattices: the least box of digits around its elements. On all digits but the first, the box
// may wrap from the end to the start, as the neighbours of a first column do.
type packed struct {
	dense  gokernel.Packing // in a buffer of its own
	counts []int            // by digit
	// whole is the box by the array's axes, if it is one region. Only then can it be found in a block.
	whole plan.Region
	axes  []int // by digit
}

// pack returns the room for some boxes, which may overlap, and how many elements fit in it.
func (f *folding) pack(b boxes) (p *packed, room int) {
	p = &packed{dense: gokernel.Packing{Digits: make([]gokernel.Digit, len(f.steps))}, counts: make([]int, len(f.steps))}
	if len(b) == 0 {
		return p, 0
	}
	box, wraps, room := make(plan.Region, len(f.steps)), false, 1
	for n, radix := range slices.Backward(f.radices) {
		box[n] = arc(b, n, radix)
		p.dense.Digits[n], p.counts[n] = gokernel.Digit{Step: f.steps[n], Radix: radix, Start: box[n].Start, Pitch: room}, box[n].Count
		room, wraps = room*box[n].Count, wraps || box[n].Last() >= radix
	}
	for axis, r := range f.rounds {
		p.axes = append(p.axes, axis)
		if r.length > 0 {
			p.axes = append(p.axes, axis)
		}
	}
	if regions := f.regions(boxes{box}); !wraps && len(regions) == 1 {
		p.whole = regions[0]
	}
	return p, room
}

// arc returns the shortest range, which may wrap around, that has every value of one digit among the boxes.
func arc(b boxes, digit, radix int) plan.Range {
	var used spans
	for _, box := range b {
		used = union(used, spans{{Start: box[digit].Start, Stop: box[digit].Last() + 1}})
	}
	arcs := []span{used.hull()}
	for i := 1; i < len(used) && digit > 0; i++ {
		arcs = append(arcs, span{Start: used[i].Start, Stop: used[i-1].Stop + radix})
	}
	least := slices.MinFunc(arcs, func(a, b span) int { return cmp.Compare(a.Len(), b.Len()) })
	return plan.Span(least.Start, least.Stop)
}

// in returns the packing of a buffer that holds the whole box, and the places from its lowest to its highest.
func (p *packed) in(at device.Access) (gokernel.Packing, span) {
	packing, hull := gokernel.Packing{Origin: at.Offset, Digits: slices.Clone(p.dense.Digits)}, span{Start: at.Offset, Stop: at.Offset + 1}
	for n, axis := range p.axes { // of an axis's two digits, one has a single value
		packing.Digits[n].Pitch = at.Strides[axis]
		reach := at.Strides[axis] * (p.counts[n] - 1)
		hull = span{Start: hull.Start + min(reach, 0), Stop: hull.Stop + max(reach, 0)}
	}
	return packing, hull
}
