package cpu

import (
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/cpu/vector"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// write runs a Store or a Scatter over one tile.
func (f *frame) write(number int) {
	f.tile.move(&f.grid, number)
	size := f.code.sizes[kernel.Output]
	if f.code.indexed[kernel.Output] {
		values := f.evaluate(nil)
		movers[size].scatter(f.lookup(kernel.Output, f.code.index, f.code.targets, 0, f.tile.points), values)
		return
	}
	offset, dense := f.tile.place(&f.box.Operands[kernel.Output])
	switch target := unsafe.Add(f.buffers[kernel.Output], offset*size); {
	case !dense:
		f.store(&f.tile, f.evaluate(nil))
	case f.streams:
		f.stream(elements[byte](target, f.tile.points*size), size)
	default:
		if values := f.evaluate(target); values != target {
			copy(elements[byte](target, f.tile.points*size), elements[byte](values, f.tile.points*size))
		}
	}
}

// stream writes the lines of a dense output as each chunk completes them, so that reads and writes overlap.
func (f *frame) stream(output []byte, size int) {
	f.prepare(nil)
	values, written := elements[byte](f.values[f.code.value].first, len(output)), 0
	for first := 0; first < f.tile.points; first += f.chunk {
		n := min(f.chunk, f.tile.points-first)
		f.compute(first, n)
		end := (first + n) * size
		if end < len(output) {
			end -= int(uintptr(start(output[end:])) % cores.LineBytes)
		}
		vector.Stream(output[written:end], values[written:end])
		written = end
	}
}

// streamedRow is the fewest bytes of a row in which most lines are whole.
const streamedRow = 4 * cores.LineBytes

// store writes a strip to the output over a tile.
func (f *frame) store(t *tile, src unsafe.Pointer) {
	access, size := &f.box.Operands[kernel.Output], f.code.sizes[kernel.Output]
	offset, _ := t.place(access)
	dst := unsafe.Add(f.buffers[kernel.Output], offset*size)
	f.walk = f.walk.over(t, access.Strides)
	f.walk.reverse()
	if row := f.walk[len(f.walk)-1]; f.streams && row.dst == 1 && row.src == 1 && row.n*size >= streamedRow {
		f.walk.stream(dst, src, size)
	} else {
		movers[size].copy(f.walk, dst, src)
	}
}

// stream copies dense rows past the caches.
func (w walk) stream(dst, src unsafe.Pointer, size int) {
	s := w[0]
	if len(w) == 1 {
		vector.Stream(elements[byte](dst, s.n*size), elements[byte](src, s.n*size))
		return
	}
	for i := range s.n {
		w[1:].stream(unsafe.Add(dst, i*s.dst*size), unsafe.Add(src, i*s.src*size), size)
	}
}
