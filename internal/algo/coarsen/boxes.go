package coarsen

import (
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// A run is neighbouring cells on one axis, in which a range has equally many indices.
type run struct {
	cells       plan.Range
	first, each int // how many of the range's indices come before the run, and lie in each cell
}

// runsOf cuts a range at the borders of cells. Where its step divides the pitch, that gives three runs at most.
func runsOf(along plan.Range, pitch int) (runs []run) {
	for first := 0; first < along.Count; {
		cell := along.At(first) / pitch
		each := min(along.Count-first, ((cell+1)*pitch-1-along.At(first))/along.Step+1)
		if last := len(runs) - 1; last >= 0 && runs[last].each == each && runs[last].cells.Last() == cell-1 {
			runs[last].cells.Count++
		} else {
			runs = append(runs, run{plan.Span(cell, cell+1), first, each})
		}
		first += each
	}
	return runs
}

// appendBoxes adds a box for each choice of a run on every axis after the chosen ones. A box's first axes count
// cells, and the reduced ones count the elements in a cell.
func appendBoxes(boxes []device.Box, from, into engine.Place, pitch []int, chosen []run) []device.Box {
	axes := len(pitch)
	if axis := len(chosen); axis < axes {
		for _, r := range runsOf(from.Extent[axis], pitch[axis]) {
			boxes = appendBoxes(boxes, from, into, pitch, append(chosen, r))
		}
		return boxes
	}
	shape, in, out := make([]int, 2*axes), from.Access, into.Access
	in.Strides, out.Strides = make([]int, 2*axes), make([]int, 2*axes)
	for axis, r := range chosen {
		stride := from.Access.Strides[axis]
		shape[axis], shape[axes+axis] = r.cells.Count, r.each
		in.Strides[axis], in.Strides[axes+axis], out.Strides[axis] = r.each*stride, stride, into.Access.Strides[axis]
		in.Offset += r.first * stride
		out.Offset += (r.cells.Start - into.Extent[axis].Start) * out.Strides[axis]
	}
	box := device.Box{Shape: shape, Reduced: axes, Operands: []device.Access{out, in}}
	return append(boxes, box.Simplify())
}
