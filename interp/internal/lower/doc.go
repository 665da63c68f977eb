// Package lower rewrites a checked unit into the small part of Go that yaegi runs correctly, and links
// it to the session's variables and functions and to the compiled packages.
//
// The first step is go/ssa. It folds constants, instantiates generics, orders initialisers, makes every
// conversion, method wrapper and captured variable explicit, and turns all control flow into jumps.
// The files here then lower its few dozen instructions, one kind of construct to a file.
//
// What yaegi gets is one function at a time, with no closure, method, declared type or literal. Its
// statements each do one thing to registers, and its types and constants are the host's:
//
//	func F(fr h.T0, r0 h.T1) (h.T1) {
//		var r1 h.T1
//	L0:	h.T2(fr)          // a mark: records the line, and heeds Ctrl-C
//		r1 = r0 / h.V3
//		r1 = h.V4(r1)
//		return r1
//	}
//
// Arithmetic, memory, jumps and calls are yaegi's own operations. Any other instruction is a call of a
// helper: a function made for that one place, with its exact types.
package lower
