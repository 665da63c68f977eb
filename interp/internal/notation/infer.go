package notation

import (
	"go/ast"
	"go/token"
	"go/types"
)

// typeOf returns the type that a rewritten expression will have in the next round, or nil if that is
// not known yet or it is no value.
func (r *rewriter) typeOf(e ast.Expr) types.Type {
	t, done := r.known[e]
	if !done {
		t = r.infer(e)
		r.known[e] = t
	}
	return t
}

func (r *rewriter) infer(e ast.Expr) types.Type {
	// For these the checker's type may be wrong: it takes a == b for a bool, and so too a variable that is declared from it.
	switch e := e.(type) {
	case *ast.ParenExpr:
		return r.typeOf(e.X)
	case *ast.Ident:
		if t, ok := r.variables[r.Uses[e]]; ok {
			return t
		}
	case *ast.CallExpr:
		if name := member(e.Fun); name == "Binary" || name == "Unary" || name == "Index" {
			return r.array()
		}
	}
	if t := r.valueType(e); t != nil || r.Types[e].IsType() {
		return t
	}
	return r.derive(e)
}

// derive works out the type of what has an operand that the checker found invalid.
func (r *rewriter) derive(e ast.Expr) types.Type {
	switch e := e.(type) {
	case *ast.SelectorExpr:
		if owner := r.typeOf(e.X); owner != nil {
			if found, _, _ := types.LookupFieldOrMethod(owner, true, types.NewPackage("main", "main"), e.Sel.Name); found != nil {
				return found.Type()
			}
		}
	case *ast.CallExpr:
		return r.result(e)
	case *ast.IndexExpr:
		return element(r.typeOf(e.X))
	case *ast.SliceExpr:
		if slice, ok := underlying(r.typeOf(e.X)).(*types.Slice); ok {
			return slice
		}
	case *ast.StarExpr:
		return element(r.typeOf(e.X))
	case *ast.UnaryExpr:
		return unaryType(e.Op, r.typeOf(e.X))
	case *ast.BinaryExpr:
		return binaryType(e.Op, r.typeOf(e.X), r.typeOf(e.Y))
	}
	return nil
}

func underlying(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	return t.Underlying()
}

func element(t types.Type) types.Type {
	if container, ok := underlying(t).(interface{ Elem() types.Type }); ok {
		return container.Elem()
	}
	return nil
}

func unaryType(operator token.Token, x types.Type) types.Type {
	switch {
	case x == nil:
		return nil
	case operator == token.AND:
		return types.NewPointer(x)
	case operator == token.ARROW:
		return element(x)
	}
	return x
}

// binaryType may give the wrong type of number, as for 1 + x. That does no harm: what matters is that it is no array.
func binaryType(operator token.Token, x, y types.Type) types.Type {
	switch {
	case x == nil, y == nil:
		return nil
	case compares(operator.String()), operator == token.LAND, operator == token.LOR:
		return types.Typ[types.Bool]
	}
	return x
}

func (r *rewriter) result(call *ast.CallExpr) types.Type {
	switch function := r.Types[call.Fun]; {
	case function.IsType():
		return function.Type
	case function.IsBuiltin() && len(call.Args) > 0:
		switch types.ExprString(call.Fun) {
		case "append", "min", "max":
			return r.typeOf(call.Args[0])
		case "len", "cap":
			return types.Typ[types.Int]
		}
	}
	signature, ok := underlying(r.typeOf(call.Fun)).(*types.Signature)
	switch {
	case !ok || signature.Results().Len() == 0:
		return nil
	case signature.Results().Len() > 1:
		return signature.Results()
	}
	result := signature.Results().At(0).Type()
	if signature.TypeParams().Len() == 0 || IsArray(result) {
		return result
	}
	for i := range min(signature.Params().Len(), len(call.Args)) {
		if types.Identical(signature.Params().At(i).Type(), result) {
			return r.typeOf(call.Args[i])
		}
	}
	return nil
}

// declare notes the types that some names get from their values.
func (r *rewriter) declare(count int, name func(i int) ast.Expr, values []ast.Expr) {
	for i := range count {
		var t types.Type
		if len(values) == count {
			t = r.typeOf(values[i])
		} else if len(values) == 1 {
			if tuple, ok := r.typeOf(values[0]).(*types.Tuple); ok && i < tuple.Len() {
				t = tuple.At(i).Type()
			}
		}
		r.note(name(i), t)
	}
}

func (r *rewriter) declareRange(loop *ast.RangeStmt) {
	switch t := underlying(r.typeOf(loop.X)).(type) {
	case *types.Slice, *types.Array, *types.Map:
		r.note(loop.Value, element(t))
	}
}

func (r *rewriter) note(name ast.Expr, t types.Type) {
	declared, _ := name.(*ast.Ident)
	if variable, ok := r.Defs[declared].(*types.Var); ok && t != nil && (IsArray(t) || variable.Type() == types.Typ[types.Invalid]) {
		r.variables[variable] = t
	}
}
