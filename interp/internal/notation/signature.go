package notation

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// Qualifier names packages as cells do, for types.TypeString.
func Qualifier(pkg *types.Package) string {
	if pkg.Path() == "main" {
		return ""
	}
	return strings.Replace(pkg.Name(), "xarray", "xp", 1)
}

// signatureHint returns what to add to a fault in the arguments or the results of a call of xarray or collective, or "".
// Such calls are often written with NumPy's optional arguments, and Go's message names no parameter.
func (f facts) signatureHint(file *ast.File, fault types.Error) string {
	call := misfitCall(file, fault)
	if call == nil {
		return ""
	}
	callee, ok := typeutil.Callee(f.Info, call).(*types.Func)
	if !ok || callee.Pkg() == nil || callee.Pkg().Path() != ArrayPath && callee.Pkg().Path() != collectivePath {
		return ""
	}
	owner := Qualifier(callee.Pkg())
	if receiver := callee.Signature().Recv(); receiver != nil {
		owner = strings.TrimPrefix(types.TypeString(receiver.Type(), Qualifier), "*")
	}
	signature := strings.TrimPrefix(types.TypeString(callee.Type(), Qualifier), "func")
	return fmt.Sprintf("; the signature is %s%s, and ?%s.%[1]s says more", callee.Name(), signature, owner)
}

// misfitCall returns the call whose arguments or results a fault is about, or nil. The checker reports a missing argument
// at the closing parenthesis, a wrong or spare one at that argument, and a wrong number of results at the call's start.
func misfitCall(file *ast.File, fault types.Error) *ast.CallExpr {
	arguments := strings.Contains(fault.Msg, " arguments in call to ") || strings.Contains(fault.Msg, " in argument to ")
	results := strings.HasPrefix(fault.Msg, "assignment mismatch: ") && strings.Contains(fault.Msg, " returns ")
	startsThere := func(e ast.Expr) bool { return e.Pos() == fault.Pos }
	for node := range ast.Preorder(file) {
		if call, ok := node.(*ast.CallExpr); ok {
			if results && startsThere(call) || arguments && (call.Rparen == fault.Pos || slices.ContainsFunc(call.Args, startsThere)) {
				return call
			}
		}
	}
	return nil
}
