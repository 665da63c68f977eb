package notation

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/sugar"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// A power with no operand that is known to be an array becomes a call of Power. Package sugar has no such function,
// so the call has no type until a later round, which knows the operands, replaces it.

const (
	maxIntegerBits = 512  // of a constant, as in go/types
	maxExactBits   = 2048 // of a fraction's numerator and denominator
)

// settlePower replaces a call of Power, unless an operand is unknown or Review has a fault to report.
func (r *rewriter) settlePower(call *ast.CallExpr) ast.Expr {
	x, y := call.Args[0], call.Args[1]
	if IsArray(r.typeOf(x)) || IsArray(r.typeOf(y)) {
		return r.operate("**", call.Lparen, x, y)
	}
	if !r.isReal(x) || !r.isReal(y) || r.divisionsIn(y) != nil {
		return call
	}
	exponent := r.Types[y].Value
	if r.Types[x].Value != nil && exponent != nil {
		value, fault := r.constantPower(x, y)
		if fault != "" {
			return call
		}
		r.changed = true
		return literal(value, call.Pos(), call.End())
	}
	name := "FloatPow"
	if r.isWholePower(x, y) {
		name = "IntPow"
	}
	return r.call(name, call.Pos(), call.Lparen, call.End(), x, y)
}

func (f facts) isReal(e ast.Expr) bool { return f.is(e, types.IsInteger|types.IsFloat) }

// isWholePower reports whether x**y is an integer, for all that is known before it runs.
func (f facts) isWholePower(x, y ast.Expr) bool {
	return f.is(x, types.IsInteger) && f.is(y, types.IsInteger) && (f.whole(y) == nil || constant.Sign(f.whole(y)) >= 0)
}

// constantPower returns x**y as a *big.Int, a *big.Rat or a float64, or else why it has no value.
func (f facts) constantPower(x, y ast.Expr) (value any, fault string) {
	base, exponent := f.Types[x].Value, f.whole(y)
	if f.isWholePower(x, y) {
		if power := raise(f.whole(x), exponent); power != nil && power.BitLen() <= maxIntegerBits {
			return power, ""
		}
		return nil, "overflows: an integer constant has at most " + strconv.Itoa(maxIntegerBits) + " bits"
	}
	b, _ := constant.Float64Val(base)
	e, _ := constant.Float64Val(f.Types[y].Value)
	rounded, fault := sugar.RealPower(b, e)
	if fault != "" || exponent == nil || constant.Num(base).Kind() != constant.Int {
		return rounded, fault
	}
	above, below := raise(constant.Num(base), exponent), raise(constant.Denom(base), exponent)
	if above == nil || below == nil {
		return rounded, ""
	}
	if e < 0 {
		above, below = below, above
	}
	return new(big.Rat).SetFrac(above, below), ""
}

// raise returns an integer to the power of another's magnitude, or nil if that is too long.
func raise(base, exponent constant.Value) *big.Int {
	x, _ := new(big.Int).SetString(base.ExactString(), 10)
	y, _ := new(big.Int).SetString(strings.TrimPrefix(exponent.ExactString(), "-"), 10)
	if new(big.Int).Mul(big.NewInt(int64(x.BitLen()-1)), y).Cmp(big.NewInt(maxExactBits/2)) > 0 {
		return nil
	}
	return x.Exp(x, y, nil)
}

// literal writes a result of constantPower as an untyped constant that covers the code from start to end.
func literal(value any, start, end token.Pos) ast.Expr {
	enclosed := func(e ast.Expr) ast.Expr { return &ast.ParenExpr{Lparen: start, X: e, Rparen: end - 1} }
	number := func(kind token.Token, text string) ast.Expr {
		digits, negative := strings.CutPrefix(text, "-")
		magnitude := &ast.BasicLit{Kind: kind, Value: digits, ValuePos: start, ValueEnd: end}
		if negative {
			return enclosed(&ast.UnaryExpr{Op: token.SUB, OpPos: start, X: magnitude})
		}
		return magnitude
	}
	switch value := value.(type) {
	case *big.Int:
		return number(token.INT, value.String())
	case *big.Rat:
		above, below := number(token.FLOAT, value.Num().String()+".0"), number(token.FLOAT, value.Denom().String()+".0")
		return enclosed(&ast.BinaryExpr{X: above, OpPos: start, Op: token.QUO, Y: below})
	}
	return number(token.FLOAT, strconv.FormatFloat(value.(float64), 'e', -1, 64))
}

// loosen lets a power of integers, in a place that takes any type, be a float if its exponent is negative.
func (r *rewriter) loosen(e ast.Expr) {
	if name, args := callOf(ast.Unparen(e)); name == "IntPow" && r.Types[args[1]].Value == nil {
		ast.Unparen(e).(*ast.CallExpr).Fun, r.changed = syntax.Member("NumberPow", e.Pos()), true
	}
}

func (r *rewriter) loosenArguments(call *ast.CallExpr) {
	signature, ok := underlying(r.valueType(call.Fun)).(*types.Signature)
	if !ok || signature.Params().Len() == 0 || isPlainPower(member(call.Fun)) {
		return
	}
	last := signature.Params().Len() - 1
	for i, argument := range call.Args {
		t := signature.Params().At(min(i, last)).Type()
		if signature.Variadic() && i >= last {
			t = element(t)
		}
		if _, takesAny := types.Unalias(t).(*types.Interface); takesAny {
			r.loosen(argument)
		}
	}
}

// isPlainPower reports whether a name in package sugar stands for ** between numbers.
func isPlainPower(name string) bool {
	return name == "Power" || name == "IntPow" || name == "FloatPow" || name == "NumberPow"
}

// reviewPower says why a call of Power is left.
func (s *survey) reviewPower(call *ast.CallExpr) {
	switch x, y := call.Args[0], call.Args[1]; {
	case s.valueType(x) == nil || s.valueType(y) == nil || s.uncalled(x) || s.uncalled(y):
	case !s.isReal(x) || !s.isReal(y):
		s.report(call.Lparen, "** takes arrays, integers and floats, but %s is %s and %s is %s", quote(x), s.typeName(x), quote(y), s.typeName(y))
	case s.divisionsIn(y) != nil:
		s.warnOfDivision(y)
	default:
		_, fault := s.constantPower(x, y)
		s.report(call.Lparen, "%s %s", quote(call), fault)
	}
}
