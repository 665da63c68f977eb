package render

import (
	"math/bits"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// walk numbers the items of the axes from to to-1 of a box. See struct Walk in walk.cu.
type walk struct {
	box           *device.Box
	from, to      int
	lanes, unroll int
	unrolled      int  // the axis along which an item's packs lie
	spread        int  // the packs from one of them to the next: a power of two
	tiled         bool // the unrolled axis has packs too, and an item is a tile. See tile.cu.
}

// newWalk lays a walk out for the given number of neighbouring threads.
func newWalk(b *device.Box, from, to, lanes, unroll, threads int) walk {
	w := walk{box: b, from: from, to: to, lanes: lanes, unroll: unroll, unrolled: to - 1, spread: 1}
	if from == to || unroll == 1 {
		return w
	}
	// The fastest axis with room for a warp's items, or else the longest.
	// Only the unrolled axis can end in part of a pack.
	faster, inner := 1, 1
	for axis := to - 1; axis >= from; axis-- {
		n := w.packs(axis)
		roomy := n >= unroll && n*inner >= min(threads, 32)*unroll || b.Shape[to-1]%lanes != 0
		if roomy || n > w.packs(w.unrolled) {
			w.unrolled, faster = axis, inner
		}
		if roomy {
			break
		}
		inner *= n
	}
	w.spread = ceilPow2(min(intmath.CeilDiv(w.packs(w.unrolled), unroll), intmath.CeilDiv(threads, faster)))
	return w
}

// mapWalk walks a box of a Store or a Scatter.
func mapWalk(p *kernel.Program, b *device.Box, v Variant) walk {
	if v.Tile > 0 {
		return tiles(p, b, v.Tile)
	}
	w := newWalk(b, 0, len(b.Shape), v.Lanes, v.Unroll, v.Threads)
	if v.Lanes > 1 || v.Unroll == 1 {
		return w
	}
	last := len(b.Shape) - 1
	if sharesRows(p, b) {
		w.unrolled, w.spread = last-1, 1
		return w
	}
	// With a transposed input that no tile serves, a thread takes neighbours along its fast axis, and so uses whole sectors.
	for i := range p.Nodes {
		if p.Nodes[i].Form != kernel.Load {
			continue
		}
		strides := b.Operands[p.Nodes[i].Slot].Strides
		for axis := range max(last, 0) {
			if abs(strides[axis]) == 1 && abs(strides[last]) > 1 && b.Shape[axis] >= v.Unroll {
				w.unrolled, w.spread = axis, 1
				return w
			}
		}
	}
	return w
}

// sharesRows says whether a Store looks like a stencil: one input lies a few rows below another. A thread then takes
// neighbours down a column, so that its block finds in the nearest cache what it has read for the row above.
func sharesRows(p *kernel.Program, b *device.Box) bool {
	const reach = 4 // of a stencil, in rows and in columns
	last := len(b.Shape) - 1
	if p.Statement.Action != kernel.Store || last < 1 || b.Shape[last] < 32 || b.Shape[last-1] < 2*maxUnroll {
		return false
	}
	var first *device.Access
	for i := range p.Nodes {
		if p.Nodes[i].Form != kernel.Load {
			continue
		}
		a := &b.Operands[p.Nodes[i].Slot]
		if a.Strides[last] != 1 || a.Strides[last-1] < b.Shape[last] {
			continue
		}
		if first == nil {
			first = a
		}
		pitch, distance := a.Strides[last-1], abs(a.Offset-first.Offset)+reach
		if rows := distance / pitch; pitch == first.Strides[last-1] && rows >= 1 && rows <= reach && distance%pitch <= 2*reach {
			return true
		}
	}
	return false
}

// lanesAlong returns the elements of an axis that one pack covers.
func (w *walk) lanesAlong(axis int) int {
	if axis == w.to-1 || w.tiled && axis == w.unrolled {
		return w.lanes
	}
	return 1
}

// packs counts the packs along an axis, a partial one included.
func (w *walk) packs(axis int) int { return intmath.CeilDiv(w.box.Shape[axis], w.lanesAlong(axis)) }

// length counts the items along an axis.
func (w *walk) length(axis int) int {
	n := w.packs(axis)
	if axis != w.unrolled {
		return n
	}
	run := w.spread * w.unroll
	return n/run*w.spread + min(n%run, w.spread)
}

func (w *walk) items() int {
	n := 1
	for axis := w.from; axis < w.to; axis++ {
		n *= w.length(axis)
	}
	return n
}

// walk appends a struct Walk. A walk without axes gets one of length 1.
func (t *table) walk(w *walk) {
	whole, rest, last, along := 1, 0, w.to-1, w.lanesAlong(w.unrolled)
	if w.tiled {
		whole, rest, along = w.box.Shape[w.unrolled], w.box.Shape[last], 1
	} else if w.to > w.from {
		whole, rest = w.box.Shape[w.unrolled]/along, w.box.Shape[w.unrolled]%along
	}
	t.indices(w.items(), max(w.to-w.from, 1), last-w.unrolled, log2(w.spread), whole, rest)
	t.place(w, w.unrolled, w.spread*along)
	t.place(w, last, 1)
	for axis := last; axis > last-t.variant.Rank; axis-- {
		length := 1
		if axis >= w.from {
			length = w.length(axis)
		}
		magic, shift := divisor(length)
		t.indices(length, magic, shift)
		t.place(w, axis, w.lanesAlong(axis))
	}
}

// place appends a struct Place: how far each operand moves in some steps along an axis.
func (t *table) place(w *walk, axis, steps int) {
	for i := range w.box.Operands {
		if axis < w.from {
			t.indices(0)
		} else {
			t.indices(w.box.Operands[i].Strides[axis] * steps)
		}
	}
}

// divisor returns numbers with which n/d is (n*magic>>32 + n) >> shift, for n and d below 2^31.
func divisor(d int) (magic, shift int) {
	shift = bits.Len(uint(d - 1))
	return (1<<shift-d)<<32/d + 1, shift
}
