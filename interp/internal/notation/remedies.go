package notation

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// elementwise has the functions of numbers whose counterpart in xarray has another name.
var elementwise = map[string]string{"min": "Minimum", "max": "Maximum", "Min": "Minimum", "Max": "Maximum"}

// reviewNumeric finds an array passed to min, max or a function of package math that xarray has too.
func (s *survey) reviewNumeric(call *ast.CallExpr) {
	at := slices.IndexFunc(call.Args, s.isArray)
	callee := typeutil.Callee(s.Info, call)
	if at < 0 || callee == nil {
		return
	}
	if _, builtin := callee.(*types.Builtin); builtin && elementwise[callee.Name()] == "" || !builtin && (callee.Pkg() == nil || callee.Pkg().Path() != "math") {
		return
	}
	name := cmp.Or(elementwise[callee.Name()], callee.Name())
	arrays := types.Unalias(element(s.valueType(call.Args[at]))).(*types.Named).Obj().Pkg()
	if _, ok := arrays.Scope().Lookup(name).(*types.Func); !ok {
		return
	}
	remedy := "xp." + name + "(" + spellAll(call.Args) + ")"
	if elementwise[callee.Name()] != "" && len(call.Args) == 1 {
		remedy = receiver(call.Args[0]) + "." + name[:3] + "()"
	} else if elementwise[callee.Name()] != "" && len(call.Args) > 2 {
		remedy = "xp." + name + " for each pair"
	}
	s.report(call.Args[at].Pos(), "%s takes numbers, not arrays; write %s, or read an array of one element with .Float()", quote(call.Fun), remedy)
}

// reviewFill finds a number assigned to an array's variable.
func (s *survey) reviewFill(assignment *ast.AssignStmt) {
	if assignment.Tok != token.ASSIGN || len(assignment.Lhs) != len(assignment.Rhs) {
		return
	}
	for i, left := range assignment.Lhs {
		if value := assignment.Rhs[i]; s.isArray(left) && !isIndex(left) && s.is(value, types.IsNumeric|types.IsBoolean) {
			s.report(value.Pos(), "cannot assign %s (%s) to the array %s; to fill it write %[3]s[...] = %[1]s", quote(value), s.typeName(value), quote(left))
		}
	}
}

func (s *survey) warnOfPrint(call *ast.CallExpr) {
	builtin, ok := typeutil.Callee(s.Info, call).(*types.Builtin)
	if ok && (builtin.Name() == "print" || builtin.Name() == "println") && slices.ContainsFunc(call.Args, s.isArray) {
		s.report(call.Pos(), "%s prints an array's address; write fmt.Println(%s)", builtin.Name(), spellAll(call.Args))
	}
}
