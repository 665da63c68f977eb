package notation

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"strings"
)

// Truncated holds the constants that come of a division that lost a remainder, with the warning about it.
type Truncated map[types.Object]string

// warnOfDivision looks through the arithmetic in an operand for a division that surely loses a remainder.
func (s *survey) warnOfDivision(operand ast.Expr) {
	ast.Inspect(operand, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			return s.Types[node.Fun].IsType() && s.is(node, types.IsFloat|types.IsComplex)
		case *ast.BinaryExpr:
			if result := s.truncation(node); result != "" {
				s.report(node.Pos(), "%s is an integer division in Go, and gives %s; write %s", quote(node), result, exactly(node))
			}
			return true
		case *ast.Ident:
			if why := s.truncated[s.Uses[node]]; why != "" {
				s.report(node.Pos(), "in the constant %s, %s", node.Name, why)
			}
		case *ast.ParenExpr, *ast.UnaryExpr, *ast.CompositeLit:
			return true
		}
		return false
	})
}

// truncation returns what a division of integers gives, if it is one of constants that leaves a remainder, or a
// reciprocal, as in 1/n and also in 1.0/n. Otherwise it returns "".
func (s *survey) truncation(e *ast.BinaryExpr) string {
	x, y := s.whole(e.X), s.whole(e.Y)
	switch {
	case e.Op != token.QUO || x == nil || !s.is(e.X, types.IsInteger) || !s.is(e.Y, types.IsInteger):
	case y == nil && x.String() == "1":
		return "0 if " + quote(e.Y) + " is above 1"
	case y != nil && constant.Sign(constant.BinaryOp(x, token.REM, y)) != 0:
		return s.whole(e).String()
	}
	return ""
}

var decimal = regexp.MustCompile(`^[1-9][0-9]*(\.0)?$`)

// exactly spells a division of integers as one of floats.
func exactly(e *ast.BinaryExpr) string {
	x, y := "float64("+quote(e.X)+")", "float64("+quote(e.Y)+")"
	if literal, ok := e.X.(*ast.BasicLit); ok && decimal.MatchString(literal.Value) {
		x = strings.TrimSuffix(literal.Value, ".0") + ".0"
	}
	if _, ok := e.Y.(*ast.BasicLit); ok {
		y = quote(e.Y)
	}
	return x + "/" + y
}

// noteTruncated remembers a constant such as half = 1/2, to warn of it where an array meets it.
func (s *survey) noteTruncated(node ast.Node) {
	spec, ok := node.(*ast.ValueSpec)
	if !ok || len(spec.Names) != len(spec.Values) {
		return
	}
	for i, name := range spec.Names {
		if declared, ok := s.Defs[name].(*types.Const); ok {
			if found := s.divisionsIn(spec.Values[i]); found != nil {
				s.truncated[declared] = found[0].Msg
			}
		}
	}
}

// divisionsIn returns what warnOfDivision would report of an expression.
func (f facts) divisionsIn(e ast.Expr) []types.Error {
	s := &survey{facts: f}
	s.warnOfDivision(e)
	return s.findings
}
