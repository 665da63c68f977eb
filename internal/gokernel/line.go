package gokernel

import "go/token"

// Line does nothing. It stands where a statement of the user's begins, and before each test of a loop's condition.
type Line struct {
	Pos   token.Position
	Text  string // of the whole line in the source
	Frame *Frame
	Scope Scope // nil in a kernel that has no source
}

// Frame is one inlined call of a function.
type Frame struct {
	Function string
	Lines    []string // its source
	First    int      // the number of the first of those lines
	Caller   *Line    // nil for the kernel's own function
}

// Scope is what a debugger sees at a line.
type Scope interface {
	// Names lists the variables of the line's frame that are visible there, in the order of their declarations.
	Names() []string
	// Probe translates a Go expression as if it stood at the line. It refuses one that has an effect, or a barrier.
	Probe(expression string) (*Probe, error)
}

// Probe computes an expression in a stopped thread. Its body has been through Kernel.Extend.
// A struct or a sequence is shown by probing its parts: "(x).field" and "(x)[3]".
type Probe struct {
	Body   []Stmt
	Vars   int       // how many there are, with the kernel's
	Locals []*Memory // those that follow the kernel's
	GoType string    // "[]float32"

	// One at most is set. Without any, GoType is all that there is to show.
	Value  Expr     // of a number or a bool
	Len    Expr     // of a slice or an array
	Fields []string // of a struct
}
