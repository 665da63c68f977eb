// Package notation gives operators and NumPy's indices their meaning on arrays, and catches habits
// from Python.
//
// [Rewrite] takes a tree that the type checker has been over, and replaces what has an array as an
// operand by a call into package sugar. All of that is an error in Go, except == and != between two
// arrays. The checker gives no type to what depends on such an error, so Rewrite works those types
// out as it goes (infer.go). What it cannot work out it leaves for the next round: the caller checks
// and rewrites until nothing changes, which takes two rounds for nearly any cell.
//
// The calls take operands of any type. [Review] then judges them, and words the checker's faults in
// the user's notation. [Warnings] finds what is valid but hardly meant.
//
// A fault is an error of the type checker's, and a finding is an error or a warning of this package's own.
package notation
