// Package symbols holds the packages that interpreted code may import: their export data for the type
// checker, their compiled functions, variables and types for the run, and our own source for those
// that are generic, since a compiled program cannot instantiate a function.
//
// Nothing is built until it is asked for. The list of packages is in generate/main.go.
package symbols

//go:generate go run ./generate
