package remote

import (
	"encoding/binary"
	"reflect"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/device"
)

// wire is one end of a stream of values. The same code writes and reads a value, so the two cannot disagree.
// Both ends are the same program: reading anything else panics.
type wire struct {
	data    []byte // written so far, or still to be read
	reading bool
	// keying makes the data a key for a cache, which is never read: it leaves out scalars, and has addresses for programs.
	keying bool
	// buffer, if set, translates each handle but zero: before it is written, or after it is read.
	buffer func(device.Buffer) device.Buffer
	first  int // the ID of the rank's first device, which accesses count from

	definitions table  // the programs and kernels that have crossed
	graph       *table // the pointers within the definition that is crossing, or nil
}

// table numbers things from 1, in the order in which they cross.
type table struct {
	numbers map[identity]int // at the end that writes
	things  []unsafe.Pointer // at the end that reads
}

type identity struct {
	of      reflect.Type
	pointer unsafe.Pointer
	key     string
}

// carry writes *v, or reads it.
func carry[T any](w *wire, v *T) { codecOf(reflect.TypeFor[T]()).carry(w, unsafe.Pointer(v)) }

// number writes n and returns it, or returns the number that it reads.
func (w *wire) number(n int) int {
	if !w.reading {
		w.data = binary.AppendVarint(w.data, int64(n))
		return n
	}
	read, size := binary.Varint(w.data)
	if size <= 0 {
		panic("remote: a command is cut short")
	}
	w.data = w.data[size:]
	return int(read)
}

// bytes is number for bytes. What it reads is a part of the wire's data.
func (w *wire) bytes(b []byte) []byte {
	if n := w.number(len(b)); w.reading {
		b, w.data = w.data[:n:n], w.data[n:]
	} else {
		w.data = append(w.data, b...)
	}
	return b
}

// shared carries a pointer by its number in a table, and the first time also what it points to.
func (w *wire) shared(t *table, id identity, p *unsafe.Pointer, content func(unsafe.Pointer)) {
	if w.reading {
		switch n := w.number(0); {
		case n > len(t.things):
			*p = reflect.New(id.of).UnsafePointer()
			t.things = append(t.things, *p)
			content(*p)
		case n > 0:
			*p = t.things[n-1]
		}
		return
	}
	if n := t.numbers[id]; n > 0 || *p == nil {
		w.number(n)
		return
	}
	if t.numbers == nil {
		t.numbers = map[identity]int{}
	}
	t.numbers[id] = w.number(len(t.numbers) + 1)
	content(*p)
}

// define carries a pointer to something immutable, within which pointers keep their identities.
func (w *wire) define(id identity, p *unsafe.Pointer, content func(unsafe.Pointer)) {
	if w.keying {
		w.number(int(uintptr(id.pointer))) // no other program gets that address, since the table of definitions keeps this one alive
		w.data = append(w.data, id.key...)
		return
	}
	w.shared(&w.definitions, id, p, func(thing unsafe.Pointer) {
		outer := w.graph
		w.graph = new(table)
		content(thing)
		w.graph = outer
	})
}
