package rtype

import "unsafe"

// Goroutine is the start of the runtime's record of a goroutine. Its address names the goroutine
// until that ends.
type Goroutine struct {
	_, stackTop uintptr
}

// Current returns the calling goroutine.
func Current() *Goroutine

// StackInUse returns the bytes in use on the stack of g, which must be the calling goroutine.
func (g *Goroutine) StackInUse() uintptr {
	var here byte
	return g.stackTop - uintptr(unsafe.Pointer(&here))
}
