// Package blas multiplies matrices in main memory: by the system's OpenBLAS where there is one, which
// is loaded on first use and without cgo, and else by gonum. Both let NaN and Inf through as IEEE says,
// so a zero times either is NaN.
package blas
