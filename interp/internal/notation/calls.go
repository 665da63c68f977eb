package notation

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// The import paths of the arrays, and of what rewritten code calls.
const (
	ArrayPath = "github.com/xrepl-go/xrepl/xarray"
	SugarPath = "github.com/xrepl-go/xrepl/interp/internal/sugar"
)

// IsArray reports whether the type is *xarray.Array.
func IsArray(t types.Type) bool {
	pointer, ok := types.Unalias(t).(*types.Pointer)
	if !ok {
		return false
	}
	named, ok := types.Unalias(pointer.Elem()).(*types.Named)
	return ok && named.Obj().Name() == "Array" && named.Obj().Pkg().Path() == ArrayPath
}

// member returns the name in package sugar that a node refers to, or "".
func member(node ast.Node) string {
	if selector, ok := node.(*ast.SelectorExpr); ok {
		if pkg, ok := selector.X.(*ast.Ident); ok && pkg.Name == syntax.Sugar {
			return selector.Sel.Name
		}
	}
	return ""
}

// callOf returns the function of package sugar that a node calls and its arguments, or "".
func callOf(node ast.Node) (name string, args []ast.Expr) {
	if call, ok := node.(*ast.CallExpr); ok {
		return member(call.Fun), call.Args
	}
	return "", nil
}

// operatorIn returns the operator that an argument of such a call names.
func operatorIn(argument ast.Expr) string { return strings.Trim(argument.(*ast.BasicLit).Value, `"`) }

// operatorOf returns the operator of a binary expression, in Go or rewritten, and its operands.
func operatorOf(node ast.Node) (operator string, x, y ast.Expr) {
	if name, args := callOf(node); name == "Binary" {
		return operatorIn(args[0]), args[1], args[2]
	}
	if binary, ok := node.(*ast.BinaryExpr); ok {
		if binary.Op == syntax.MatMul {
			return "@", binary.X, binary.Y
		}
		return binary.Op.String(), binary.X, binary.Y
	}
	return "", nil, nil
}

func compares(operator string) bool {
	switch operator {
	case "==", "!=", "<", "<=", ">", ">=":
		return true
	}
	return false
}

// facts are what the type checker has found.
type facts struct{ *types.Info }

// valueType returns the type of an expression that the checker found to be a value, and else nil.
func (f facts) valueType(e ast.Expr) types.Type {
	if found := f.Types[e]; found.IsValue() && found.Type != types.Typ[types.Invalid] {
		return found.Type
	}
	return nil
}

func (f facts) isArray(e ast.Expr) bool { return IsArray(f.valueType(e)) }

// is reports whether an expression has a basic type with one of some properties.
func (f facts) is(e ast.Expr, properties types.BasicInfo) bool {
	t := f.valueType(e)
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&properties != 0
}

// whole returns the value of a constant expression that is an integer, and else nil.
func (f facts) whole(e ast.Expr) constant.Value {
	if value := f.Types[e].Value; value != nil && constant.ToInt(value).Kind() == constant.Int {
		return constant.ToInt(value)
	}
	return nil
}

func ident(name string, pos token.Pos) *ast.Ident { return &ast.Ident{Name: name, NamePos: pos} }
