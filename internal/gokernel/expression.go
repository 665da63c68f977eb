package gokernel

import (
	"go/token"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Expr is a Const, a *Var, a Builtin, a Len, or a pointer to an Apply, a Convert or a Load.
// Its type is never a 16-bit float. Go's int is Int64.
type Expr interface{ Type() kernel.DType }

// Const is a constant.
type Const struct{ Value kernel.Scalar }

// Int returns an Int64 constant.
func Int(v int) Const { return Const{kernel.Int(int64(v))} }

// Bool returns a Bool constant.
func Bool(v bool) Const { return Const{kernel.Boolean(v)} }

// Var is a variable of each thread's own. A kernel assigns it before it reads it.
type Var struct {
	Name  string // for people; it need not be unique, nor an identifier
	DType kernel.DType
	ID    int // its place in Kernel.Vars, which New sets

	numbered bool
}

// Builtin is an Int64 that says which thread runs, or in which grid.
type Builtin uint8

// The builtins. The index of a thread of Map or For is its LeagueRank.
const (
	LeagueRank Builtin = iota
	LeagueSize
	Rank
	Size
	ScratchBytes
)

// Len is the Int64 length of one of Kernel.Arrays.
type Len struct{ Array *Memory }

// Apply calls an op on arguments of the types of one of its forms.
type Apply struct {
	Op   *Op
	Form *Form
	Args []Expr
}

// Convert converts a number as kernel.Convert does, which is as Go does on x86-64. It takes and gives no Bool.
type Convert struct {
	To kernel.DType
	X  Expr
}

// Cast converts x, unless it has that type already.
func Cast(x Expr, to kernel.DType) Expr {
	if c, constant := x.(Const); constant {
		return Const{c.Value.Cast(to)}
	} else if x.Type() == to {
		return x
	}
	return &Convert{to, x}
}

// Load reads an element, which a check has shown to exist.
type Load struct{ Element }

// Element names an element of a memory.
type Element struct {
	Memory *Memory
	DType  kernel.DType // the memory's, unless that is scratch
	Index  Expr         // an Int64, in elements of DType from the memory's start

	// How the user wrote it: Slice[Index-Offset]. A nil Offset is zero. Only messages use these.
	Pos    token.Position
	Slice  string
	Offset Expr
}

// Space says who shares a memory.
type Space uint8

// The spaces.
const (
	Global  Space = iota // an array that was passed: all threads
	Scratch              // a team; it starts as zeros, and holds elements of 4 and of 8 bytes
	Local                // one thread; a kernel clears or fills it before it reads it
)

// Memory is something that has elements. A kernel has one scratch memory at most.
type Memory struct {
	Name  string
	Space Space
	DType kernel.DType // not of scratch
	Len   int          // of a local
	ID    int          // its place in Kernel.Arrays or Kernel.Locals, which New sets

	numbered bool
}

// Type returns the type of the value.
func (c Const) Type() kernel.DType { return c.Value.Type }

// Type returns the type of the value.
func (v *Var) Type() kernel.DType { return v.DType }

// Type returns the type of the value.
func (Builtin) Type() kernel.DType { return kernel.Int64 }

// Type returns the type of the value.
func (Len) Type() kernel.DType { return kernel.Int64 }

// Type returns the type of the value.
func (a *Apply) Type() kernel.DType { return a.Form.Out }

// Type returns the type of the value.
func (c *Convert) Type() kernel.DType { return c.To }

// Type returns the type of the value.
func (l *Load) Type() kernel.DType { return l.DType }
