package notation

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

const collectivePath = "github.com/xrepl-go/xrepl/collective"

var (
	// writers change their receiver, and effects are the other calls that are worth making for nothing.
	writers = []string{"Set", "SetWhere", "Put", "AddAt"}
	effects = []string{"Eval", "Fetch", "Acquire", "Evict"}
	views   = []string{"Slice", "T", "Transpose", "ExpandDims", "Squeeze", "Flip", "Block"}
)

// Truncated holds the constants that come of a division that lost a remainder, with the warning about it.
type Truncated map[types.Object]string

// Warnings returns what is valid in a checked file but hardly meant. The remarks are syntax.Run's. It
// adds the file's constants to truncated.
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

// copyingCollective returns the name of the collective on a whole array that an expression calls, if that
// surely writes to no array, or "". An option that is not spelled out may be Into.
func (f facts) copyingCollective(e ast.Expr) string {
	call, name := f.collectiveCall(e)
	if name == "" || name == "AllToAllV" && !f.Types[call.Args[len(call.Args)-1]].IsNil() {
		return ""
	}
	for _, argument := range call.Args {
		if t := f.Types[argument].Type; t != nil && strings.HasSuffix(types.Unalias(t).String(), collectivePath+".Option") {
			if _, option := f.collectiveCall(argument); option == "" || option == "Into" {
				return ""
			}
		}
	}
	return name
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

func (s *survey) warnOfDropped(e ast.Expr) {
	name := s.arrayCallee(e)
	if name == "" {
		name = s.copyingCollective(e)
	}
	notation, _ := callOf(ast.Unparen(e))
	if !s.isArray(e) || name == "" && notation == "" || slices.Contains(writers, name) || slices.Contains(effects, name) {
		return
	}
	if owner, ok := s.receiverOf(e).(*ast.Ident); ok {
		s.report(e.Pos(), "the result of %s is dropped, and %s does not change; assign it, as in %[2]s = %[1]s", quote(e), owner.Name)
	} else {
		s.report(e.Pos(), "the result of %s is dropped, and no array changes; assign it", quote(e))
	}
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
	if slices.Contains(writers, name) {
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

// looksLikeExponent passes over 0, 1 and the constants that are written as bits.
func (s *survey) looksLikeExponent(e ast.Expr) bool {
	value := s.Types[e].Value
	if value == nil || !s.is(e, types.IsInteger|types.IsFloat) {
		return false
	}
	text := strings.ToLower(spell(e))
	bits := strings.Contains(text, "0x") || strings.Contains(text, "0b") || strings.Contains(text, "<<")
	return !bits && value.String() != "0" && value.String() != "1"
}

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

// selections are the methods that return a copy, and could be taken for views.
var selections = []string{"Take", "TakeAlong", "Filter", "Flatten", "Diag"}

// warnOfLostWrite looks under the views of a target for a copy that has no name.
func (s *survey) warnOfLostWrite(target ast.Expr) {
	for target != nil {
		target = ast.Unparen(target)
		notation, args := callOf(target)
		switch name := s.arrayCallee(target); {
		case name == "Reshape":
			s.report(target.Pos(), "this write is lost: unlike NumPy's, Reshape returns a copy; name the result and write to that")
			return
		case notation == "Binary", notation == "Unary", notation == "Index" && slices.ContainsFunc(args[1:], s.selects), slices.Contains(selections, name):
			s.report(target.Pos(), "this write is lost: %s is a copy, not a view", quote(target))
			return
		case notation == "Index":
			target = args[0]
		case slices.Contains(views, name):
			target = s.receiverOf(target)
		default:
			return
		}
	}
}

func (s *survey) selects(item ast.Expr) bool {
	slice, ok := underlying(s.valueType(item)).(*types.Slice)
	return s.isArray(item) || ok && !strings.HasSuffix(slice.Elem().String(), ".Range")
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
	if divisor, err := parser.ParseExpr(strings.TrimPrefix(remark, "=")); err == nil && s.readsAsNumber(divisor) {
		s.report(e.End(), "// starts a comment in Go; to divide and round down, write %s.FloorDiv(%s)", receiver(e), quote(divisor))
	}
}

// readsAsNumber reports whether an unchecked expression is arithmetic on numbers and names of one letter.
func (s *survey) readsAsNumber(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.BasicLit:
		return e.Kind == token.INT || e.Kind == token.FLOAT
	case *ast.ParenExpr:
		return s.readsAsNumber(e.X)
	case *ast.UnaryExpr:
		return s.readsAsNumber(e.X)
	case *ast.BinaryExpr:
		return s.readsAsNumber(e.X) && s.readsAsNumber(e.Y)
	case *ast.Ident:
		return len(e.Name) == 1
	}
	return false
}
