// Package arrayfile reads and writes arrays in files. The extension chooses the format: .npy, .csv and .tsv hold
// one array, and .npz and .safetensors several.
//
// Elements stream through as little-endian bytes, so a binary file may be larger than main memory. Nothing is
// allocated on a header's word: its claim is first held against the size of the file, or against what a compressed
// member really inflates to. The names of arrays are text, and never reach the file system. A save replaces the file
// only when the new one is complete.
//
// Every error of [Load], [Save] and their All forms names the file, and wraps the operating system's error if there is one.
package arrayfile
