package engine

import (
	"fmt"
	"sync/atomic"
	"weak"

	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/device"
)

type (
	directory = coherence.Directory[*device.Lease]
	trial     = coherence.Trial[*device.Lease]
)

// storage is the elements that an array and its views share.
type storage struct {
	*Form                          // which never changes, and which storages may share
	name    string                 // of the operation that made it
	origin  atomic.Pointer[string] // the line that made it, where an interpreter knows
	serial  int
	foreign bool // a Go slice, which lies on Host and has no say in where a result lies

	// Of a contribution: the serial of the partial storage, and one more than the block that it belongs to.
	whole, part int

	rehearsal *Rehearsal // in which it was made, and outside which it does not exist

	// Weak pointers are costly, so these are made when first needed.
	self   weak.Pointer[storage]
	handle weak.Pointer[handle] // set once an enlisted expression or a trace refers to the storage

	condition
}

// condition is what operations change of a storage. Each change comes after a call of touch, so that a rehearsal can take it back.
type condition struct {
	// Exactly one of these is set.
	expr    *Expr
	partial *partial
	dir     *directory

	loss      *loss    // why elements are valid nowhere, if any may be
	readers   *readers // nil until there is one
	fused     int      // how often expr has been computed within other kernels
	lifetime  lifetime
	listed    bool // in process.copied
	retiredBy int  // of a contribution: the serial of the operation that has combined it, and may still read it
}

// handle is held by an array and its views, and not by the expressions that read them. Once it is gone,
// nobody can ask for the storage by name again.
type handle struct{ *storage }

func (op *Op) newArray(f Form) *Array {
	process.storages++
	st := &storage{Form: shared(&f), name: op.name, serial: process.storages, rehearsal: process.rehearsal}
	// Go keeps the weak pointers into each page in a list, so one to a handle on its own, among a thousand
	// others, would take microseconds to make.
	both := &struct {
		array Array
		handle
	}{handle: handle{st}}
	both.array.base, both.array.view = &both.handle, identity(f.Shape)
	return &both.array
}

// String names the storage in errors: "the float32[8] of Add at In[3]:1".
func (st *storage) String() string {
	text := fmt.Sprintf("the %v%v of %s", st.DType, st.Shape, st.name)
	if line := st.origin.Load(); line != nil {
		text += " at " + *line
	}
	return text
}

// follow lets named tell when the handle is gone.
func (h *handle) follow() {
	if h.handle == (weak.Pointer[handle]{}) {
		h.handle = weak.Make(h)
	}
}

func (st *storage) weak() weak.Pointer[storage] {
	if st.self == (weak.Pointer[storage]{}) {
		st.self = weak.Make(st)
	}
	return st.self
}

// named reports whether the program may still hold an array of the storage, and not only a pending one that reads it.
func (st *storage) named() bool { return !st.lifetime.over && st.handle.Value() != nil }

// bytesOn returns the memory that the storage holds on a device.
func (st *storage) bytesOn(id int) (bytes int64) {
	switch {
	case st.partial != nil:
		for _, part := range st.partial.parts {
			bytes += part.base.bytesOn(id)
		}
	case st.dir != nil:
		for _, e := range st.dir.Entries {
			if e.Device == id && e.Buffer != nil {
				bytes += st.bytes(e.Region)
			}
		}
	}
	return bytes
}

// place returns where an entry of the directory lies.
func (st *storage) place(entry int) Place {
	e := &st.dir.Entries[entry]
	return st.placeIn(e.Buffer, e.Region)
}
