package device

import (
	"cmp"
	"slices"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Simplify returns a box that does the same work with the fewest axes. It drops axes of length 1,
// runs the output forwards with its fastest axis last, does the same among the reduced axes for the
// first input, and merges neighbours that every operand steps through evenly.
func (b *Box) Simplify() Box {
	kept := len(b.Shape) - b.Reduced
	out := Box{Operands: slices.Clone(b.Operands)}
	rank := len(b.Shape)
	numbers := make([]int, rank*(len(b.Operands)+1))
	out.Shape = numbers[:0:rank]
	for i := range out.Operands {
		out.Operands[i].Strides = numbers[(i+1)*rank : (i+1)*rank : (i+2)*rank]
	}
	out.appendAxes(b, 0, kept, kernel.Output)
	kept, rank = len(out.Shape), kept
	out.appendAxes(b, rank, len(b.Shape), min(1, len(b.Operands)-1))
	out.Reduced = len(out.Shape) - kept
	return out
}

// appendAxes appends axes from to to-1 of src, in the order in which the leading operand lies.
func (b *Box) appendAxes(src *Box, from, to, leader int) {
	lead := src.Operands[leader].Strides
	axes := make([]int, 0, kernel.MaxAxes)
	for axis := from; axis < to; axis++ {
		if src.Shape[axis] > 1 {
			axes = append(axes, axis)
		}
	}
	slices.SortStableFunc(axes, func(i, j int) int {
		return cmp.Compare(max(lead[j], -lead[j]), max(lead[i], -lead[i]))
	})
	for n, axis := range axes {
		length, sign := src.Shape[axis], 1
		if lead[axis] < 0 {
			sign = -1
		}
		merge := n > 0
		for i := range b.Operands {
			o, stride := &b.Operands[i], sign*src.Operands[i].Strides[axis]
			if sign < 0 {
				o.Offset -= stride * (length - 1)
			}
			merge = merge && o.Strides[len(o.Strides)-1] == stride*length
			o.Strides = append(o.Strides, stride)
		}
		b.Shape = append(b.Shape, length)
		if merge {
			b.mergeLastAxes()
		}
	}
}

func (b *Box) mergeLastAxes() {
	last := len(b.Shape) - 1
	b.Shape[last-1] *= b.Shape[last]
	b.Shape = b.Shape[:last]
	for i := range b.Operands {
		b.Operands[i].Strides = slices.Delete(b.Operands[i].Strides, last-1, last)
	}
}
