package notation

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// Go reads x**y as x * (*y), so a power arrives as two neighbouring factors of a product. Python binds
// it tighter than the product and than a sign on its left, and from right to left.

func multiplies(node ast.Node) bool {
	binary, ok := node.(*ast.BinaryExpr)
	return ok && (binary.Op == syntax.MatMul || binary.Op.Precedence() == token.MUL.Precedence())
}

// product rewrites a whole chain of the operators that bind as * does.
func (r *rewriter) product(top *ast.BinaryExpr) ast.Expr {
	links := []*ast.BinaryExpr{top} // from right to left
	for last := top; multiplies(last.X); links = append(links, last) {
		last = last.X.(*ast.BinaryExpr)
	}
	first := &links[len(links)-1].X
	before := func(i int) *ast.Expr {
		if i+1 < len(links) {
			return &links[i+1].Y
		}
		return first
	}
	powers := make([]bool, len(links))
	for i, link := range links {
		var sure bool
		if powers[i], sure = r.isPower(link); !sure {
			return top
		}
	}
	for i, link := range links {
		if !powers[i] {
			continue
		}
		base := before(i)
		if i+1 < len(links) && powers[i+1] {
			base = &(*base).(*ast.StarExpr).X
		}
		*base = r.power(*base, link.OpPos, link.Y.(*ast.StarExpr).X)
	}
	result := *first
	for i, link := range slices.Backward(links) {
		if !powers[i] {
			link.X = result
			result = r.binary(link)
		}
	}
	return result
}

// isPower tells ** from a product with what a pointer points to, if the types known so far do.
func (r *rewriter) isPower(link *ast.BinaryExpr) (power, sure bool) {
	star, ok := link.Y.(*ast.StarExpr)
	if !ok || link.Op != token.MUL || star.Star != link.OpPos+1 {
		return false, true
	}
	exponent := r.typeOf(star.X)
	if exponent == nil {
		return false, false
	}
	if _, parameter := types.Unalias(exponent).(*types.TypeParam); parameter {
		return r.valueType(star) == nil, true
	}
	_, pointer := exponent.Underlying().(*types.Pointer)
	return !pointer || IsArray(exponent), true
}

func (r *rewriter) power(base ast.Expr, at token.Pos, exponent ast.Expr) ast.Expr {
	if name, args := callOf(base); name == "Unary" {
		return r.sign(operatorIn(args[0]), base.Pos(), r.power(args[1], at, exponent))
	}
	if unary, ok := base.(*ast.UnaryExpr); ok && isSign(unary.Op.String()) {
		return r.unary(&ast.UnaryExpr{Op: unary.Op, OpPos: unary.OpPos, X: r.power(unary.X, at, exponent)})
	}
	if !IsArray(r.typeOf(base)) && !IsArray(r.typeOf(exponent)) {
		r.changed = true
		return syntax.Call("Power", base.Pos(), at, exponent.End(), base, exponent)
	}
	return r.operate("**", at, base, exponent)
}
