package notation

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

const collectivePath = "github.com/xrepl-go/xrepl/collective"

// The methods of an array, by what they do.
var (
	writers = []string{"Set", "SetWhere", "Put", "AddAt"}   // change their receiver
	effects = []string{"Eval", "Fetch", "Acquire", "Evict"} // are worth calling even if their result is dropped
	views   = []string{"Slice", "T", "Transpose", "ExpandDims", "Squeeze", "Flip", "Block"}
	// selections return a copy, but could be taken for views.
	selections = []string{"Take", "TakeAlong", "Filter", "Flatten", "Diag"}
)

// Writes reports whether the method of an array with that name changes its receiver.
func Writes(method string) bool { return slices.Contains(writers, method) }

// arrayCallee returns the name of the function or method of package xarray that an expression calls, or "".
func (f facts) arrayCallee(e ast.Expr) string {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if callee, ok := typeutil.Callee(f.Info, call).(*types.Func); ok && callee.Pkg() != nil && callee.Pkg().Path() == ArrayPath {
			return callee.Name()
		}
	}
	return ""
}

// receiverOf returns the array whose method an expression calls, or nil.
func (f facts) receiverOf(e ast.Expr) ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && f.isArray(selector.X) {
			return selector.X
		}
	}
	return nil
}

// collectiveCall returns an expression as a call of a function of package collective, with its name, or "".
func (f facts) collectiveCall(e ast.Expr) (*ast.CallExpr, string) {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if callee := typeutil.StaticCallee(f.Info, call); callee != nil && callee.FullName() == collectivePath+"."+callee.Name() {
			return call, callee.Name()
		}
	}
	return nil, ""
}
