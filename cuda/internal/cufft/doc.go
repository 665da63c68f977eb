// Package cufft calls NVIDIA's library of Fourier transforms, which it loads at first use.
//
// A plan belongs to the context that was current when it was made, and is used by one thread at a time.
// It allocates no work area: each execution is lent one.
package cufft
