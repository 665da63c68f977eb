// Reference writes docs/reference.md from the doc comments of xarray and collective.
//
// A name's subject is that of the file which declares it. A paragraph that begins "Unlike NumPy" is
// also listed among the differences from NumPy, so each is written once, beside the code that it is about.
package main

//go:generate go run . ../..
