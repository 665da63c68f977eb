//go:build !linux && !darwin

package blas

// Find returns gonum, since no library is loaded on this system.
func Find() *Library { return new(Library) }

func (product) byOpenBLAS(uintptr) { panic("blas: no OpenBLAS is loaded") }
