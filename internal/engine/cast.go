package engine

import (
	"context"
	"runtime/pprof"
	"sync"
	"unsafe"
)

// Go has no storage for a goroutine, but for its profiler labels, which the goroutines that it starts inherit.
// Their address thus names a family of goroutines. The runtime has promised to keep these two functions.

//go:linkname goroutineLabels runtime/pprof.runtime_getProfLabel
func goroutineLabels() unsafe.Pointer

//go:linkname setGoroutineLabels runtime/pprof.runtime_setProfLabel
func setGoroutineLabels(unsafe.Pointer)

// casts gives the rehearsal of a family. It keeps those that are over, whose goroutines may not be.
var casts sync.Map

// Family returns the calling goroutine's family, or nil.
func Family() unsafe.Pointer { return goroutineLabels() }

// Found makes the calling goroutine the first of a new family, which takes part in the same rehearsal, if any.
func Found(kind, name string) unsafe.Pointer { return found(Rehearsing(), kind, name) }

func found(r *Rehearsal, kind, name string) unsafe.Pointer {
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels(kind, name)))
	if r != nil {
		casts.Store(Family(), r)
	}
	return Family()
}

// Rehearsing returns the rehearsal in which the calling goroutine takes part, or nil. It may be over.
func Rehearsing() *Rehearsal {
	if family := Family(); family != nil {
		if r, ok := casts.Load(family); ok {
			return r.(*Rehearsal)
		}
	}
	return nil
}

// lock takes the engine's lock. It waits for the end of a rehearsal in which the calling goroutine has no part, and
// returns the one in which it has.
func lock() *Rehearsal {
	own := Rehearsing()
	for process.Lock(); process.rehearsal != nil && process.rehearsal != own; process.Lock() {
		over := process.rehearsal.over
		process.Unlock()
		<-over
	}
	return own
}
