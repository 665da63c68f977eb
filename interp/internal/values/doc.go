// Package values turns the values of variables into the bytes of a checkpoint, and back. docs/checkpoints.md
// specifies the bytes.
//
// What shared memory before shares it afterwards. All that pointers and slices lead to is gathered into stretches, each
// a run of values of one type, and a pointer or a slice is stored as the way to a place in one of them. Stretches and
// maps follow each other in a list, so a cycle or a long chain needs no recursion.
//
// Types, functions and arrays are stored as numbers, which the caller gives and resolves. The private fields of
// compiled packages are not stored, but for those of math/rand: such a type has a row in library.go, or only its zero
// value can be saved.
//
// Numbers are copied as they lie in memory, which is right on 64-bit little-endian machines, the only ones that xrepl runs on.
package values
