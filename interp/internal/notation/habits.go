package notation

import (
	"go/ast"
	"go/token"
	"go/types"
)

// reviewHabit finds the habits from Python that are errors, and gives each its remedy.
func (s *survey) reviewHabit(node ast.Node) {
	s.reviewComparisons(node)
	s.reviewBrackets(node)
	switch node := node.(type) {
	case *ast.BinaryExpr:
		s.reviewBinary(node)
	case *ast.UnaryExpr:
		if node.Op == token.TILDE && s.isArray(node.X) {
			s.report(node.OpPos, "~ is Python's; write !%s for a mask, or ^%[1]s for the bits of integers", quote(node.X))
		}
		s.uncalled(node.X)
	case *ast.IfStmt:
		s.reviewCondition(node.Cond)
	case *ast.ForStmt:
		s.reviewCondition(node.Cond)
	case *ast.SwitchStmt:
		for _, clause := range node.Body.List {
			for _, condition := range clause.(*ast.CaseClause).List {
				if node.Tag == nil {
					s.reviewCondition(condition)
				}
			}
		}
	case *ast.RangeStmt:
		if s.isArray(node.X) {
			s.report(node.X.Pos(), "cannot range over an array; range over %s.Float64s() for its values, or over %[1]s.Len() to index it", receiver(node.X))
		}
		s.uncalled(node.X)
	case *ast.CallExpr:
		s.reviewNumeric(node)
		if name, ok := node.Fun.(*ast.Ident); ok && s.Uses[name] == types.Universe.Lookup("len") && len(node.Args) == 1 && s.isArray(node.Args[0]) {
			s.report(node.Pos(), "len does not take an array; write %s.Len() for axis 0, or %[1]s.Size() for all elements", receiver(node.Args[0]))
		}
	case *ast.AssignStmt:
		s.reviewFill(node)
		if name, args := callOf(node.Rhs[0]); name == "Operator" && s.valueType(node.Lhs[0]) != nil {
			s.report(node.TokPos, "%s= needs an array on its left; for plain numbers write x = x**y", operatorIn(args[0]))
		}
	case *ast.SelectorExpr:
		s.uncalled(node.X)
	}
}

// reviewBrackets finds NumPy's index on what is no array.
func (s *survey) reviewBrackets(node ast.Node) {
	switch node := node.(type) {
	case *ast.IndexExpr:
		operand := s.Types[node.X].Type
		if name, _ := callOf(node.Index); !s.uncalled(node.X) && name == "Items" && operand != nil && operand != types.Typ[types.Invalid] {
			s.report(node.Lbrack, "%s is not an array, and only an array takes NumPy's index [%s]; xp.From makes one of a slice", quote(node.X), quote(node.Index))
		}
	case *ast.SliceExpr:
		s.uncalled(node.X)
	case *ast.ArrayType:
		if name, _ := callOf(node.Len); name == "Items" {
			s.report(node.Lbrack, "invalid length [%s]: an array type has one constant, or ... in a composite literal", quote(node.Len))
		}
	}
}

func (s *survey) reviewBinary(node *ast.BinaryExpr) {
	switch logical := node.Op == token.LAND || node.Op == token.LOR; {
	case logical && (s.isArray(node.X) || s.isArray(node.Y)):
		s.report(node.OpPos, "%s takes bools, not arrays; write %s %s %s for each element, or read an array of one element with .Bool()",
			node.Op, receiver(node.X), node.Op.String()[:1], receiver(node.Y))
	case !s.Types[node.X].IsNil() && !s.Types[node.Y].IsNil():
		_ = s.uncalled(node.X) || s.uncalled(node.Y)
	}
}

// reviewComparisons refuses x < y < z on arrays. It is also how Go reads a > 0 & a < 1.
func (s *survey) reviewComparisons(node ast.Node) {
	second, left, z := operatorOf(node)
	first, x, y := operatorOf(left)
	if name, _ := callOf(node); name == "" || !compares(second) || !compares(first) {
		return
	}
	if inner, _, _ := operatorOf(x); compares(inner) {
		return // it is reported there
	}
	between, endsFirst, startsSecond := operatorOf(y)
	why := between + " binds tighter than a comparison"
	if between != "&" && between != "|" && between != "^" {
		why, between, endsFirst, startsSecond = "comparisons do not chain", "&", y, y
	}
	s.report(x.Pos(), "%s; use parentheses: (%s %s %s) %s (%s %s %s)",
		why, quote(x), first, quote(endsFirst), between, quote(startsSecond), second, quote(z))
}

func (s *survey) reviewCondition(condition ast.Expr) {
	if !s.isArray(condition) {
		return
	}
	remedy := "write %[2]s.Any().Bool() or %[2]s.All().Bool(), or %[2]s.Bool() if it has one element"
	if operator, x, y := operatorOf(condition); (operator == "==" || operator == "!=") && s.isArray(x) && s.isArray(y) {
		remedy = "xp.Equal compares whole arrays; or " + remedy
	} else if method := s.arrayCallee(condition); method == "Any" || method == "All" {
		remedy = "write %[2]s.Bool()"
	}
	s.report(condition.Pos(), "the condition %[1]s is an array, not a bool; "+remedy, quote(condition), receiver(condition))
}

// receiver quotes an expression so that a method or an operator can follow it.
func receiver(e ast.Expr) string {
	operator, _, _ := operatorOf(e)
	if name, _ := callOf(e); operator != "" || name == "Unary" {
		return "(" + quote(e) + ")"
	}
	return quote(e)
}

// uncalled finds an array's method that is used without a call, as a.T is in NumPy, and reports whether it has.
func (s *survey) uncalled(e ast.Expr) bool {
	selector, ok := e.(*ast.SelectorExpr)
	if !ok || !s.isArray(selector.X) || s.Selections[selector] == nil {
		return false
	}
	s.report(selector.Sel.Pos(), "%s is a method; call it: %[1]s()", quote(e))
	return true
}
