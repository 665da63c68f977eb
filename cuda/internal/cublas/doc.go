// Package cublas multiplies matrices by NVIDIA's cuBLAS, which it loads at run time, with or without cgo.
// A handle belongs to the context that was current when it was made, and that context must be current
// at each of its calls.
package cublas
