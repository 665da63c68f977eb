package notation

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// Warnings returns what is valid in a checked file but hardly meant. The remarks are the file's comments, as
// syntax.Run has them. It adds the file's constants to truncated.
func Warnings(file *ast.File, info *types.Info, remarks map[token.Pos]string, truncated Truncated) []types.Error {
	s := &survey{facts: facts{info}, truncated: truncated}
	s.walk(file, s.noteTruncated)
	var probe token.Pos // the end of a call of Try or Measure, which run code for its errors or its cost
	s.walk(file, func(node ast.Node) {
		if e, ok := node.(ast.Expr); ok && len(remarks) > 0 && s.isArray(e) {
			s.warnOfRemark(e, remarks)
		}
		switch node := node.(type) {
		case *ast.ExprStmt:
			if node.Pos() > probe {
				s.warnOfDropped(node.X)
			}
		case *ast.CallExpr:
			if name := s.arrayCallee(node); name == "Try" || name == "Measure" {
				probe = max(probe, node.End())
			}
			s.warnOfCall(node)
			s.warnOfPrint(node)
			s.warnOfNotation(node)
		}
	})
	return s.findings
}

// Unshown returns the warnings for a cell's last expression if its value is not shown.
func Unshown(last ast.Expr, info *types.Info) []types.Error {
	s := &survey{facts: facts{info}}
	s.warnOfDropped(last)
	return s.findings
}

// Shown returns the warnings for a cell's last expression if its value is shown.
func Shown(last ast.Expr, info *types.Info) []types.Error {
	s := &survey{facts: facts{info}}
	s.uncalled(last)
	return s.findings
}

func (s *survey) warnOfCall(call *ast.CallExpr) {
	name := s.arrayCallee(call)
	if name == "" {
		if function := typeutil.StaticCallee(s.Info, call); function != nil && function.Pkg() != nil && function.Pkg().Path() == "fmt" {
			for _, argument := range call.Args {
				s.uncalled(argument)
			}
		}
		return
	}
	if Writes(name) {
		s.warnOfLostWrite(s.receiverOf(call))
	}
	if s.warnOfKernelArguments(name, call) {
		return
	}
	// An integer is meant in a shape, an axis or an index, and in Arange unless that has a float too.
	fractional := name == "Arange" && slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return s.is(e, types.IsFloat) })
	parameters := s.Types[call.Fun].Type.(*types.Signature).Params()
	for i, argument := range call.Args {
		parameter := parameters.At(min(i, parameters.Len()-1))
		if fractional || s.is(argument, types.IsFloat) && parameter.Name() != "spec" || types.IsInterface(parameter.Type()) && parameter.Name() != "index" {
			s.warnOfDivision(argument)
		}
	}
}

func (s *survey) warnOfNotation(call *ast.CallExpr) {
	switch name, args := callOf(call); name {
	case "Binary":
		s.warnOfOperator(call.Lparen, operatorIn(args[0]), args[1], args[2])
		s.warnOfGrouping(call.Lparen, operatorIn(args[0]), args[1], args[2])
	case "Update":
		s.warnOfOperator(call.Lparen, operatorIn(args[1]), args[0], args[2])
	case "Assign":
		s.warnOfDivision(args[1])
	case "At":
		s.warnOfLostWrite(args[0])
	}
}

func (s *survey) warnOfOperator(at token.Pos, operator string, x, y ast.Expr) {
	s.warnOfDivision(x)
	s.warnOfDivision(y)
	if operator == "^" && (s.looksLikeExponent(y) || s.looksLikeExponent(x)) {
		s.report(at, "^ is exclusive or, not a power; write %s**%s, or call Xor", receiver(x), receiver(y))
	}
	if inner, bound, rest := operatorOf(y); compares(operator) && (inner == "&" || inner == "|") && s.Types[bound].Value != nil && s.isArray(rest) {
		s.report(at, "%s binds tighter than a comparison; use parentheses: (%s %s %s) %[1]s %[5]s", inner, quote(x), operator, quote(bound), receiver(rest))
	}
}

// looksLikeExponent reports whether an operand of ^ is a constant other than 0 and 1 that is not written as a pattern of bits.
func (s *survey) looksLikeExponent(e ast.Expr) bool {
	value := s.Types[e].Value
	if value == nil || !s.is(e, types.IsInteger|types.IsFloat) {
		return false
	}
	text := strings.ToLower(spell(e))
	bits := strings.Contains(text, "0x") || strings.Contains(text, "0b") || strings.Contains(text, "<<")
	return !bits && value.String() != "0" && value.String() != "1"
}

// warnOfRemark finds Python's a // 2: a comment that follows an array and reads as a divisor. After a call
// or one element, a number more often notes the result.
func (s *survey) warnOfRemark(e ast.Expr, remarks map[token.Pos]string) {
	switch name, args := callOf(e); {
	case name == "Index" && !slices.ContainsFunc(args[1:], func(item ast.Expr) bool { return !s.is(item, types.IsInteger) }):
		return
	case name == "Binary", name == "Unary":
		return // their last operand ends there too
	}
	remark := remarks[e.End()]
	if remark == "" || s.arrayCallee(e) != "" && s.receiverOf(e) != nil {
		return
	}
	if divisor, err := parser.ParseExpr(strings.TrimPrefix(remark, "=")); err == nil && readsAsNumber(divisor) {
		s.report(e.End(), "// starts a comment in Go; to divide and round down, write %s.FloorDiv(%s)", receiver(e), quote(divisor))
	}
}

// readsAsNumber reports whether an unchecked expression is arithmetic on numbers and names of one letter.
func readsAsNumber(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.BasicLit:
		return e.Kind == token.INT || e.Kind == token.FLOAT
	case *ast.ParenExpr:
		return readsAsNumber(e.X)
	case *ast.UnaryExpr:
		return readsAsNumber(e.X)
	case *ast.BinaryExpr:
		return readsAsNumber(e.X) && readsAsNumber(e.Y)
	case *ast.Ident:
		return len(e.Name) == 1
	}
	return false
}
