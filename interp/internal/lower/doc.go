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
//		var r0 T0
//		var k0 T0         // a constant
//	L0:	op = 0            // an operation of the host's: this one records the line
//		r0 = r0 / k0
//		if r0 > 1 { goto L0 }; goto L1
//	L1:	op = 1            // this one names the results
//		return
//
// Arithmetic, comparisons, numeric conversions, jumps, len, cap and plain maps are yaegi's own work.
// Any other instruction is an operation: a function made for that one place, which works on the
// frame's slots. Those for memory and calls move bytes; the rest are helpers, which use package reflect.
//
// Start at [Linker.Link] in link.go. instruction.go says which function lowers which instruction, registers.go
// shares the registers, and print.go writes the text.
package lower
