package exchange

import (
	"maps"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Piece is a box of elements to be copied from one buffer to another.
type Piece struct {
	Shape    []int
	To, From device.Access
}

// The operands of a copying kernel.
const to, from = kernel.Output, 1

// box returns the piece with the fewest axes, in the order in which it lies at its destination.
func (p Piece) box() device.Box {
	box := device.Box{Shape: p.Shape, Operands: []device.Access{p.To, p.From}}
	return box.Simplify()
}

// Runs counts the runs of memory that a piece writes.
func (p Piece) Runs() int {
	box := p.box()
	if last := len(box.Shape) - 1; last >= 0 && box.Operands[to].Strides[last] == 1 {
		return box.Points() / box.Shape[last]
	}
	return box.Points()
}

// dense reports whether one end of a simplified box is a single run of memory.
func dense(box *device.Box, end int) bool {
	return slices.Equal(box.Operands[end].Strides, plan.RowMajor(box.Shape))
}

func spanOf(a device.Access, points, size int) device.Span {
	return device.Span{Buffer: a.Buffer, Offset: int64(a.Offset * size), Bytes: int64(points * size)}
}

// eachRun visits the runs of memory at one end of a box, each with its byte offset in the box's own order.
func eachRun(box *device.Box, end, size int, visit func(at int, run device.Span)) {
	a, outer, points := box.Operands[end], len(box.Shape), 1
	for outer > 0 && a.Strides[outer-1] == points {
		outer--
		points *= box.Shape[outer]
	}
	index := make([]int, outer)
	for at := 0; ; at += points * size {
		visit(at, spanOf(a, points, size))
		axis := outer - 1
		for ; axis >= 0 && index[axis] == box.Shape[axis]-1; axis-- {
			a.Offset -= index[axis] * a.Strides[axis]
			index[axis] = 0
		}
		if axis < 0 {
			return
		}
		index[axis]++
		a.Offset += a.Strides[axis]
	}
}

// copiers has a program for each size of element, since a copy cares for nothing else.
var copiers = func() map[int]*kernel.Program {
	programs := map[int]*kernel.Program{}
	for _, t := range []kernel.DType{kernel.Uint8, kernel.Uint16, kernel.Uint32, kernel.Uint64, kernel.Complex128} {
		var b kernel.Builder
		programs[t.Size()] = b.Store(b.Load(t))
	}
	return programs
}()

func (b *Batch) copyAll(work map[int][]device.Box, size int) {
	for _, id := range slices.Sorted(maps.Keys(work)) {
		b.add(launch{Launch: &device.Launch{Program: copiers[size], Boxes: work[id]}, on: id, carries: true})
	}
}
