package cpu

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/cpu/lanes"
	"github.com/xrepl-go/xrepl/internal/cpu/vector"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// The strips that a frame has beyond those of its steps.
const (
	spareStrip = iota
	totalStrip
	rowStrip
	foldStrip
	extraStrips
)

// frame is one core's state while it works on a job.
type frame struct {
	*job
	tile    tile
	chunk   int     // the points that all steps pass over before the next
	values  []value // of the steps
	scratch []byte
	pitch   int // bytes from one strip to the next
	walk    walk

	callers   []lanes.Caller // by code.calls
	arguments []unsafe.Pointer
}

// value says where a step's elements lie.
type value struct {
	first unsafe.Pointer
	size  int // of an element; zero if each chunk lies at first
	// packed says that the strip holds a whole tile from that offset. A broadcast operand has the same for many.
	packed bool
	offset int
}

func (v *value) at(point int) unsafe.Pointer { return unsafe.Add(v.first, point*v.size) }

var frames = sync.Pool{New: func() any { return new(frame) }}

func newFrame(j *job) *frame {
	f := frames.Get().(*frame)
	f.job, f.chunk = j, min(j.grid.points, j.code.chunk)
	f.tile.spans = slices.Grow(f.tile.spans[:0], len(j.grid.axes))[:len(j.grid.axes)]
	f.values = slices.Grow(f.values[:0], len(j.code.steps))[:len(j.code.steps)]
	// An odd number of cache lines keeps the strips from competing for the same sets.
	f.pitch = (intmath.CeilDiv(j.grid.points*max(j.code.widest, kernel.Int64.Size()), alignment) | 1) * alignment
	if bytes := (extraStrips + j.code.strips) * f.pitch; len(f.scratch) < bytes {
		f.scratch = alignedBytes(bytes)
	}
	for i := range j.code.steps {
		s, v, points := &j.code.steps[i], &f.values[i], f.chunk
		if v.first = f.strip(extraStrips + s.strip); s.whole {
			v.size, points = s.size, j.grid.points
		}
		if s.form == kernel.Param {
			fill(v.first, points, j.scalars[s.slot].Cast(s.dtype))
		}
	}
	f.openCalls()
	return f
}

func (f *frame) release() {
	if f.streams {
		vector.Fence()
	}
	if len(f.callers) > 0 {
		f.closeCalls()
	}
	f.job = nil
	clear(f.values)
	frames.Put(f)
}

func (f *frame) strip(i int) unsafe.Pointer { return unsafe.Pointer(&f.scratch[i*f.pitch]) }

// prepare finds or packs the tile's sources. The statement's value will be computed at target, if that is not nil.
func (f *frame) prepare(target unsafe.Pointer) {
	if s := &f.code.steps[f.code.value]; s.loop != nil || s.form == kernel.Gather || s.form == kernel.Call {
		if f.values[f.code.value].first = target; target == nil {
			f.values[f.code.value].first = f.strip(extraStrips + s.strip)
		}
	}
	whole := f.tile.points == f.grid.points
	for _, i := range f.code.sources {
		s, v := &f.code.steps[i], &f.values[i]
		access := &f.box.Operands[s.slot]
		offset, dense := f.tile.place(access)
		if dense && s.form == kernel.Load {
			v.first = unsafe.Add(f.buffers[s.slot], offset*s.size)
			continue
		}
		if v.first = f.strip(extraStrips + s.strip); v.packed && v.offset == offset && whole {
			continue
		}
		v.packed, v.offset, f.walk = whole, offset, f.walk.over(&f.tile, access.Strides)
		if s.form == kernel.Load {
			movers[s.size].copy(f.walk, v.first, unsafe.Add(f.buffers[s.slot], offset*s.size))
		} else {
			f.walk.count(elements[int](v.first, f.tile.points), offset)
		}
	}
}

// compute runs the steps over a chunk of a prepared tile, and returns the statement's value there.
func (f *frame) compute(first, n int) unsafe.Pointer {
	f.runSteps(f.code.chunked, first, n)
	return f.values[f.code.value].at(first)
}

func (f *frame) runSteps(numbers []int, first, n int) {
	steps, values := f.code.steps, f.values
	for _, i := range numbers {
		s := &steps[i]
		if dst := values[i].at(first); s.loop != nil {
			s.loop.Run(n, dst, values[s.args[0]].at(first), values[s.args[1]].at(first), values[s.args[2]].at(first))
		} else if s.form == kernel.Call {
			f.runCall(s.slot, dst, first, n)
		} else {
			movers[s.size].gather(f.lookup(s.slot, s.args[0], s.args[1], first, n), dst)
		}
	}
}

// evaluate returns the value of a Store or a Scatter over the tile: at target, if that is not nil and saves a copy.
func (f *frame) evaluate(target unsafe.Pointer) unsafe.Pointer {
	f.prepare(target)
	for first := 0; first < f.tile.points; first += f.chunk {
		f.compute(first, min(f.chunk, f.tile.points-first))
	}
	return f.values[f.code.value].first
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

// lookup prepares a Gather or a Scatter over some points, whose indices and positions are those values.
func (f *frame) lookup(slot, indices, positions, first, n int) lookup {
	access := &f.box.Operands[slot]
	return lookup{
		buffer: f.buffers[slot], pitch: access.Pitch, limit: uint(max(access.Limit, 0)),
		positions: elements[int](f.values[positions].at(first), n), indices: elements[int](f.values[indices].at(first), n),
	}
}
