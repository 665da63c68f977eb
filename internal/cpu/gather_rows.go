package cpu

import (
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/cpu/vector"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// gatheredRow returns the length of the box's rows if the job only stores a Gather of whole, dense rows, and else 0.
// Rows that are shorter than a cache line are not worth a copy each, and those beyond a task would leave cores idle.
func (j *job) gatheredRow() int {
	gather, last := &j.code.steps[j.code.value], len(j.box.Shape)-1
	if gather.form != kernel.Gather || j.code.indexed[kernel.Output] || last < 1 {
		return 0
	}
	for slot := range j.code.sizes {
		want := 0
		if slot == kernel.Output || slot == gather.slot {
			want = 1
		}
		if j.box.Operands[slot].Strides[last] != want {
			return 0
		}
	}
	if row := j.box.Shape[last]; row*gather.size >= cores.LineBytes && row <= taskPoints {
		return row
	}
	return 0
}

// gatherRows computes one index for each row, over the box without its last axis, and copies the rows.
func (j *job) gatherRows(row int) error {
	gather, output := &j.code.steps[j.code.value], &j.box.Operands[kernel.Output]
	before := j.code.chunked[:len(j.code.chunked)-1]
	rowAt := func(buffer unsafe.Pointer, offset int) []byte {
		return elements[byte](unsafe.Add(buffer, offset*gather.size), row*gather.size)
	}
	j.grid.cutWithin(&device.Box{Shape: j.box.Shape[:len(j.box.Shape)-1], Operands: j.box.Operands}, min(chunkPoints, taskPoints/row))
	return j.spread(j.grid.keptTiles, j.grid.points*row, func(f *frame, number int) {
		f.tile.move(&f.grid, number)
		f.prepare(nil)
		targets := elements[int](f.strip(spareStrip), f.tile.points)
		offset, _ := f.tile.place(output)
		f.walk = f.walk.over(&f.tile, output.Strides)
		f.walk.count(targets, offset)
		for first := 0; first < f.tile.points; first += f.chunk {
			n := min(f.chunk, f.tile.points-first)
			f.runSteps(before, first, n)
			l := f.lookup(gather.slot, gather.args[0], gather.args[1], first, n)
			for i, index := range l.indices {
				switch dst := rowAt(f.buffers[kernel.Output], targets[first+i]); {
				case uint(index) >= l.limit:
					clear(dst)
				case f.streams && len(dst) >= streamedRow:
					vector.Stream(dst, rowAt(l.buffer, l.positions[i]+index*l.pitch))
				default:
					copy(dst, rowAt(l.buffer, l.positions[i]+index*l.pitch))
				}
			}
		}
	})
}
