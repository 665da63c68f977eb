package rtype

import (
	"sync/atomic"
	"unsafe"
)

// A method table holds bare code addresses, but a function made at run time needs its closure. So the
// assembly files hold a row of entry points, of which number i jumps to closures[i].
const (
	entryCount = 1 << 14
	entrySize  = 32 // bytes from one entry point to the next
)

var (
	closures    [entryCount]unsafe.Pointer
	entriesUsed atomic.Int64
)

// firstEntry returns the address of entry point 0.
func firstEntry() unsafe.Pointer

// entries is never called by this name.
func entries() //nolint:unused // the assembly files define it and take its address

// entryPoint returns code that calls the function. A method keeps its entry point when others are added.
func (t *Type) entryPoint(key methodKey, function any) (offset, error) {
	i, known := t.entries[key]
	if !known {
		if i = entriesUsed.Add(1) - 1; i >= entryCount {
			return 0, errProcessFull
		}
		if t.entries == nil {
			t.entries = map[methodKey]int64{}
		}
		t.entries[key] = i
	}
	atomic.StorePointer(&closures[i], (*words)(unsafe.Pointer(&function)).data)
	return register(unsafe.Add(firstEntry(), i*entrySize)), nil
}
