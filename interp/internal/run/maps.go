package run

import (
	"sync"
	"unsafe"
)

// The runtime ends the process when it sees two goroutines in one map, so they take turns.
var mapLocks [61]struct {
	sync.Mutex
	_ [56]byte // a cache line each
}

// MapLock returns the lock that keeps interpreted code out of a map.
func MapLock(m unsafe.Pointer) *sync.Mutex { return &mapLocks[uintptr(m)%uintptr(len(mapLocks))].Mutex }

// LockMap comes before an operation on the map in a slot.
func (f *Frame) LockMap(slot int) {
	if f.thread.machine.concurrent.Load() {
		f.mapLock = MapLock(*(*unsafe.Pointer)(f.Address(slot)))
		f.mapLock.Lock()
	}
}

// UnlockMap comes after it.
func (f *Frame) UnlockMap() {
	if f.mapLock != nil {
		f.mapLock.Unlock()
		f.mapLock = nil
	}
}
