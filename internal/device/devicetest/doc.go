// Package devicetest is the conformance suite that every kind of device passes.
//
// run.go lists the tests. Each has a rig, which keeps a mirror in Go memory of what every buffer should hold.
// Launches are held against a reference that visits one point at a time, with the Go functions of the op table.
// Users' kernels are held against package replay, and their ops against Go's own.
// Everything is seeded. Since a GPU takes tens of milliseconds to compile a program, many cases share one,
// and the programs of a test are compiled side by side.
package devicetest
