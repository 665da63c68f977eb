package notation

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// A rewriter makes one round over a tree, from the leaves up.
type rewriter struct {
	facts
	array     func() types.Type
	variables map[types.Object]types.Type // as they will be in the next round
	known     map[ast.Expr]types.Type
	changed   bool
}

// Rewrite replaces the notation in a checked file by calls, and reports whether it changed anything.
// It calls array for the type *xarray.Array only if there is notation.
func Rewrite(file *ast.File, info *types.Info, array func() types.Type) bool {
	r := &rewriter{facts: facts{info}, array: array, variables: map[types.Object]types.Type{}, known: map[ast.Expr]types.Type{}}
	astutil.Apply(file, nil, func(cursor *astutil.Cursor) bool {
		if node := r.rewrite(cursor); node != cursor.Node() {
			cursor.Replace(node)
		}
		if loop, ok := cursor.Parent().(*ast.RangeStmt); ok && cursor.Name() == "X" {
			r.declareRange(loop)
		}
		return true
	})
	return r.changed
}

func (r *rewriter) rewrite(cursor *astutil.Cursor) ast.Node {
	switch node := cursor.Node().(type) {
	case *ast.UnaryExpr:
		return r.unary(node)
	case *ast.BinaryExpr:
		if !multiplies(node) {
			return r.binary(node)
		}
		if cursor.Name() != "X" || !multiplies(cursor.Parent()) {
			return r.product(node)
		}
	case *ast.IndexExpr:
		if name, items := callOf(node.Index); name == "Items" {
			return r.index(node, node.X, node.Lbrack, items...)
		}
		return r.index(node, node.X, node.Lbrack, node.Index)
	case *ast.IndexListExpr:
		return r.index(node, node.X, node.Lbrack, node.Indices...)
	case *ast.SliceExpr:
		if IsArray(r.typeOf(node.X)) {
			return r.index(node, node.X, node.Lbrack, span(node))
		}
	case *ast.CallExpr:
		if member(node.Fun) == "Power" {
			return r.settlePower(node)
		}
		r.mendOperands(node)
		r.loosenArguments(node)
	case *ast.SelectorExpr:
		if slices.Contains(wantView, node.Sel.Name) {
			r.keepView(node.X)
		}
	case *ast.ExprStmt:
		r.loosen(node.X)
	case *ast.ValueSpec:
		if node.Type == nil {
			r.declare(len(node.Names), func(i int) ast.Expr { return node.Names[i] }, node.Values)
		}
	case *ast.IncDecStmt:
		return r.update(node, node.X, node.TokPos, node.Tok.String()[:1], &ast.BasicLit{Kind: token.INT, Value: "1", ValuePos: node.TokPos})
	case *ast.AssignStmt:
		return r.assignment(node, cursor)
	}
	return cursor.Node()
}

// call returns the call that takes the place of the code from start to end.
func (r *rewriter) call(name string, start, at, end token.Pos, args ...ast.Expr) *ast.CallExpr {
	call := syntax.Call(name, start, at, end, args...)
	r.mendOperands(call)
	r.changed = true
	return call
}

func (r *rewriter) unary(node *ast.UnaryExpr) ast.Expr {
	if !isSign(node.Op.String()) || !IsArray(r.typeOf(node.X)) {
		return node
	}
	return r.sign(node.Op.String(), node.OpPos, node.X)
}

func isSign(operator string) bool {
	return operator == "-" || operator == "+" || operator == "!" || operator == "^"
}

func (r *rewriter) sign(operator string, at token.Pos, x ast.Expr) ast.Expr {
	return r.call("Unary", at, at, x.End(), syntax.Quote(operator, at), x)
}

func (r *rewriter) binary(node *ast.BinaryExpr) ast.Expr {
	x, y := r.typeOf(node.X), r.typeOf(node.Y)
	if !IsArray(x) {
		x, y = y, x
	}
	switch {
	case node.Op == syntax.MatMul:
	case !IsArray(x), node.Op == token.LAND, node.Op == token.LOR, !node.OpPos.IsValid():
		return node
	case node.Op == token.EQL || node.Op == token.NEQ:
		if y == nil || !IsArray(y) && (types.AssignableTo(x, y) || types.AssignableTo(y, x)) {
			return node // it is Go, as with nil or an interface, or may turn out to be
		}
	}
	operator, _, _ := operatorOf(node)
	return r.operate(operator, node.OpPos, node.X, node.Y)
}

func (r *rewriter) operate(operator string, at token.Pos, x, y ast.Expr) ast.Expr {
	return r.call("Binary", x.Pos(), at, y.End(), syntax.Quote(operator, at), x, y)
}

func (r *rewriter) index(node, x ast.Expr, bracket token.Pos, items ...ast.Expr) ast.Expr {
	if !IsArray(r.typeOf(x)) {
		return node
	}
	return r.call("Index", x.Pos(), bracket, node.End(), append([]ast.Expr{x}, items...)...)
}

func span(node *ast.SliceExpr) ast.Expr {
	bounds := []ast.Expr{node.Low, node.High, node.Max}
	for i, bound := range bounds {
		if bound == nil {
			bounds[i] = syntax.Member("None", node.Lbrack)
		}
	}
	return syntax.Call("Span", node.Lbrack, node.Lbrack, node.Rbrack, bounds...)
}

// mendOperands gives None its meaning in an index, and a type to a constant that is too large for an int.
func (r *rewriter) mendOperands(call *ast.CallExpr) {
	name := member(call.Fun)
	if name == "" {
		return
	}
	for i, operand := range call.Args {
		if word, ok := operand.(*ast.Ident); ok && word.Name == "None" && (name == "Index" || name == "At" || name == "Span") {
			// The checker does not look at the bounds of a slice that is an error.
			if r.Uses[word] == nil && (name != "Span" || r.Uses[call.Fun.(*ast.SelectorExpr).Sel] != nil) {
				call.Args[i], r.changed = syntax.Member("None", word.Pos()), true
			}
		} else {
			call.Args[i] = r.widen(operand)
		}
	}
}

// widen converts an operand if it is an untyped integer constant that no int holds.
func (r *rewriter) widen(operand ast.Expr) ast.Expr {
	found := r.Types[operand]
	if found.Value == nil || found.Type != types.Typ[types.UntypedInt] {
		return operand
	}
	if _, fits := constant.Int64Val(found.Value); fits {
		return operand
	}
	wider := "Float64"
	if _, fits := constant.Uint64Val(found.Value); fits {
		wider = "Uint64"
	}
	r.changed = true
	return syntax.Call(wider, operand.Pos(), operand.Pos(), operand.End(), operand)
}
