// Package fft computes discrete Fourier transforms in main memory, in O(n log n) time at every length.
//
// All arithmetic is in complex128, whatever the data's type. Short lines are copied side by side into a
// tile that fits the cache, and go through Stockham's passes there. A long line is a matrix whose columns
// and rows are short lines: the four-step method. A length with a large prime factor becomes a
// convolution of a length that has none: Bluestein's method.
//
// Only the forward transform exists. The backward one conjugates before it and after it.
package fft
