// Package arrayfile reads and writes arrays in files. The extension chooses the format; so far that is NumPy's .npy.
//
// Elements stream through as little-endian bytes, so a file may be larger than main memory. Nothing is allocated
// on a header's word: its claim is first held against the size of the file. A header has at most 10,000 bytes
// and 64 axes, as in NumPy. A save replaces the file only when the new one is complete.
//
// Every error names the file, and wraps the operating system's error if there is one.
package arrayfile
