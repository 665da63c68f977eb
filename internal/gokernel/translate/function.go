package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
)

// Finder returns the function behind a Go func value. Its error says why that cannot be a kernel, and what to do.
type Finder func(f reflect.Value) (Function, error)

// Function is a function with what lies around it, as it is at one launch.
type Function interface {
	// Source is the same pointer for as long as the function has the same code.
	Source() *Source
	// Variable returns the present value of a captured or package-level variable that the source uses.
	Variable(v *types.Var) (reflect.Value, error)
	// Callee returns the present code of a declared function or method that the source uses, and that is not in
	// gokernel.Library. That of a generic one is the generic declaration.
	Callee(f *types.Func) (Function, error)
}

// Unwritten is Callee's error for a call that the user did not write, whose name would only puzzle. It is the whole refusal.
type Unwritten string

// Error returns the refusal as it is.
func (u Unwritten) Error() string { return string(u) }

// Source is a function's checked text, or the name of one in gokernel.Library.
type Source struct {
	Library string // "math.Sqrt"; if set, nothing else is

	Name    string   // "collatz", or "func literal"
	Node    ast.Node // an *ast.FuncDecl or an *ast.FuncLit
	Files   *token.FileSet
	Package *types.Package
	Info    *types.Info // with Types, Defs, Uses, Instances and Selections
	// TypeArgs gives the type parameters their types, where the value is an instance of a generic function or lies within one.
	TypeArgs map[*types.TypeParam]types.Type
	// Line returns the text of a line of the function's file, as the user wrote it.
	Line func(number int) string
	// Elsewhere, unless nil, returns what a debugger's user means by a name that Package lacks, or nil.
	Elsewhere func(name string) types.Object

	cache cache
}
