package notation

import (
	"go/ast"
	"go/token"
)

// inPython is how tightly Python binds the operators that Go sorts into only two levels.
var inPython = map[string]int{"|": 1, "^": 2, "&": 3, "<<": 4, ">>": 4, "+": 5, "-": 5, "*": 6, "/": 6, "%": 6, "@": 6}

// warnOfGrouping finds an operand without parentheses that Python would take apart.
func (s *survey) warnOfGrouping(at token.Pos, operator string, x, y ast.Expr) {
	loose := func(operand ast.Expr) bool {
		inner, _, _ := operatorOf(operand)
		return inPython[inner] != 0 && inPython[inner] < inPython[operator]
	}
	if !loose(x) && !loose(y) {
		return
	}
	enclosed := func(operand ast.Expr) string {
		if loose(operand) {
			return receiver(operand)
		}
		return quote(operand)
	}
	s.report(at, "Go reads this as %s %s %s, and Python does not; add parentheses", enclosed(x), operator, enclosed(y))
}
