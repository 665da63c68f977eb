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

// rehearsals maps a family to its rehearsal. It keeps those that are over, since their goroutines may still run.
var rehearsals sync.Map

// Family returns the calling goroutine's family, or nil.
func Family() unsafe.Pointer { return goroutineLabels() }

// StartFamily makes the calling goroutine the first of a new family, which takes part in the same rehearsal, if any.
func StartFamily(kind, name string) unsafe.Pointer { return startFamily(Rehearsing(), kind, name) }

func startFamily(r *Rehearsal, kind, name string) unsafe.Pointer {
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels(kind, name)))
	if r != nil {
		rehearsals.Store(Family(), r)
	}
	return Family()
}

// Rehearsing returns the rehearsal in which the calling goroutine takes part, or nil. It may be over.
func Rehearsing() *Rehearsal {
	if family := Family(); family != nil {
		if r, ok := rehearsals.Load(family); ok {
			return r.(*Rehearsal)
		}
	}
	return nil
}
