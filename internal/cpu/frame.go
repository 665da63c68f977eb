package cpu

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// The strips that a frame has beyond those of its steps.
const (
	spareStrip = iota
	totalStrip
	foldStrip
	extraStrips
)

// frame is one core's state while it works on a job.
type frame struct {
	*job
	tile    tile
	values  []unsafe.Pointer // of the steps, over the tile
	scratch []byte
	pitch   int // bytes from one strip to the next
	walk    walk
}

var frames = sync.Pool{New: func() any { return new(frame) }}

func newFrame(j *job) *frame {
	f := frames.Get().(*frame)
	f.job = j
	f.tile.spans = slices.Grow(f.tile.spans[:0], len(j.grid.axes))[:len(j.grid.axes)]
	f.values = slices.Grow(f.values[:0], len(j.code.steps))[:len(j.code.steps)]
	// An odd number of cache lines keeps the strips from competing for the same sets.
	f.pitch = (ceilDiv(j.grid.points*max(j.code.widest, kernel.Int64.Size()), alignment) | 1) * alignment
	if bytes := (extraStrips + j.code.strips) * f.pitch; len(f.scratch) < bytes {
		f.scratch = alignedBytes(bytes)
	}
	for i := range j.code.steps {
		if s := &j.code.steps[i]; s.form == kernel.Param {
			f.values[i] = f.strip(extraStrips + s.strip)
			fill(f.values[i], j.grid.points, j.scalars[s.slot].Cast(s.dtype))
		}
	}
	return f
}

func (f *frame) release() {
	f.job = nil
	clear(f.values)
	frames.Put(f)
}

func (f *frame) strip(i int) unsafe.Pointer { return unsafe.Pointer(&f.scratch[i*f.pitch]) }

// evaluate runs the steps over the tile. The statement's value is made at target, if that is not nil and saves a copy.
func (f *frame) evaluate(target unsafe.Pointer) unsafe.Pointer {
	for i := range f.code.steps {
		s := &f.code.steps[i]
		dst := f.strip(extraStrips + s.strip)
		if i == f.code.value && target != nil && s.form != kernel.Param {
			dst = target
		}
		switch s.form {
		case kernel.Load:
			dst = f.load(&f.tile, s.slot, dst)
		case kernel.Position:
			f.positions(s.slot, dst)
		case kernel.Gather:
			movers[s.dtype.Size()].gather(f.lookup(s.slot, s.args[0]), dst)
		case kernel.Cast, kernel.Apply:
			s.loop(f.tile.points, dst, f.values[s.args[0]], f.values[s.args[1]], f.values[s.args[2]])
		}
		f.values[i] = dst
	}
	return f.values[f.code.value]
}

// write runs a Store or a Scatter over one tile.
func (f *frame) write(number int) {
	f.tile.move(&f.grid, number)
	size := f.code.sizes[kernel.Output]
	if f.code.indexed[kernel.Output] {
		values := f.evaluate(nil)
		movers[size].scatter(f.lookup(kernel.Output, f.code.index), values)
		return
	}
	var target unsafe.Pointer
	if offset, dense := f.tile.place(&f.box.Operands[kernel.Output]); dense {
		target = unsafe.Add(f.buffers[kernel.Output], offset*size)
	}
	if values := f.evaluate(target); values != target {
		f.store(&f.tile, values)
	}
}

// load returns an operand's elements over a tile: where they lie if they are dense, and else packed at dst.
func (f *frame) load(t *tile, slot int, dst unsafe.Pointer) unsafe.Pointer {
	access, size := &f.box.Operands[slot], f.code.sizes[slot]
	offset, dense := t.place(access)
	src := unsafe.Add(f.buffers[slot], offset*size)
	if dense {
		return src
	}
	f.walk = f.walk.over(t, access.Strides)
	movers[size].copy(f.walk, dst, src)
	return dst
}

func (f *frame) store(t *tile, src unsafe.Pointer) {
	access, size := &f.box.Operands[kernel.Output], f.code.sizes[kernel.Output]
	offset, _ := t.place(access)
	f.walk = f.walk.over(t, access.Strides)
	f.walk.reverse()
	movers[size].copy(f.walk, unsafe.Add(f.buffers[kernel.Output], offset*size), src)
}

func (f *frame) positions(slot int, dst unsafe.Pointer) {
	access := &f.box.Operands[slot]
	offset, _ := f.tile.place(access)
	f.walk = f.walk.over(&f.tile, access.Strides)
	f.walk.count(elements[int](dst, f.tile.points), offset)
}

// lookup prepares a Gather or a Scatter whose indices are that value.
func (f *frame) lookup(slot, index int) lookup {
	access, n := &f.box.Operands[slot], f.tile.points
	f.positions(slot, f.strip(spareStrip))
	return lookup{
		buffer: f.buffers[slot], pitch: access.Pitch, limit: uint(max(access.Limit, 0)),
		positions: elements[int](f.strip(spareStrip), n), indices: elements[int](f.values[index], n),
	}
}
