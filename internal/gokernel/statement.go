package gokernel

import "go/token"

// Stmt is a pointer to one of the types in this file, or to a Line.
type Stmt interface{ stmt() }

// Assign sets a variable that is no parameter.
type Assign struct {
	Var   *Var
	Value Expr
}

// Store writes an element, which a check has shown to exist. An atomic one adds to it instead; it is never of a Bool.
type Store struct {
	Element
	Value  Expr
	Atomic bool
}

// Clear sets all of a local memory to zero.
type Clear struct{ Memory *Memory }

// If chooses by a Bool.
type If struct {
	Cond       Expr
	Then, Else []Stmt
}

// Loop runs its body for as long as a Bool holds before it.
type Loop struct {
	While Expr
	Body  []Stmt
}

// Block is what a Break can leave. Go's break, continue and return are all that.
type Block struct{ Body []Stmt }

// Break goes on after a block that it is in.
type Break struct{ Block *Block }

// Check ends the thread with a fault unless a Bool holds.
type Check struct {
	Holds  Expr
	Pos    token.Position
	Format string // of the message, with a %d for each value: "s[%d]: index out of range with length %d"
	Values []Expr // Int64 or Uint64; MaxValues at most
	ID     int    // its place in Kernel.Checks, which New sets
}

// MaxValues is the most numbers that the message of a check has.
const MaxValues = 3

// Barrier waits for the team.
type Barrier struct{ Pos token.Position }

// Put returns the assignment of a value to a new variable.
func Put(name string, value Expr) *Assign {
	return &Assign{&Var{Name: name, DType: value.Type()}, value}
}

func (*Assign) stmt()  {}
func (*Store) stmt()   {}
func (*Clear) stmt()   {}
func (*If) stmt()      {}
func (*Loop) stmt()    {}
func (*Block) stmt()   {}
func (*Break) stmt()   {}
func (*Check) stmt()   {}
func (*Barrier) stmt() {}
func (*Line) stmt()    {}
