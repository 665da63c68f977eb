package notation

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

func (r *rewriter) assignment(node *ast.AssignStmt, cursor *astutil.Cursor) ast.Stmt {
	single := len(node.Lhs) == 1 && len(node.Rhs) == 1
	switch {
	case node.Tok == token.DEFINE:
		r.declare(len(node.Lhs), func(i int) ast.Expr { return node.Lhs[i] }, node.Rhs)
	case cursor.Name() == "Comm":
		// A case of a select stays a receive, and the checker refuses its left side.
	case node.Tok != token.ASSIGN && single:
		if name, args := callOf(node.Rhs[0]); name == "Operator" {
			return r.update(node, node.Lhs[0], node.TokPos, operatorIn(args[0]), args[1])
		}
		return r.update(node, node.Lhs[0], node.TokPos, strings.TrimSuffix(node.Tok.String(), "="), node.Rhs[0])
	case node.Tok != token.ASSIGN, !slices.ContainsFunc(node.Lhs, isIndex):
	case single:
		return &ast.ExprStmt{X: r.call("Assign", node.Pos(), node.TokPos, node.End(), r.target(node.Lhs[0]), node.Rhs[0])}
	case slices.ContainsFunc(node.Lhs, r.undecided):
	case cursor.Index() >= 0:
		return r.tuple(node)
	default: // where only a simple statement may stand
		literal := &ast.FuncLit{Type: &ast.FuncType{Func: node.Pos(), Params: &ast.FieldList{}}, Body: r.tuple(node)}
		return &ast.ExprStmt{X: &ast.CallExpr{Fun: literal, Lparen: node.TokPos, Rparen: node.End() - 1}}
	}
	return node
}

func isIndex(e ast.Expr) bool {
	name, _ := callOf(ast.Unparen(e))
	return name == "Index"
}

// undecided reports whether a left side may yet turn out to index an array.
func (r *rewriter) undecided(left ast.Expr) bool {
	switch left := ast.Unparen(left).(type) {
	case *ast.IndexExpr:
		return r.typeOf(left.X) == nil
	case *ast.SliceExpr, *ast.IndexListExpr:
		return true
	}
	return false
}

func (r *rewriter) target(left ast.Expr) ast.Expr {
	args := []ast.Expr{left}
	if isIndex(left) {
		_, args = callOf(ast.Unparen(left))
	}
	r.keepView(args[0])
	return r.call("At", left.Pos(), left.Pos(), left.End(), args...)
}

// wantView are the methods that act on the array behind a[i], and those that read it at once and need no copy.
var wantView = slices.Concat(writers, effects, []string{"Bool", "Int", "Float", "Copy"})

// keepView turns each a[i] under an expression into a[i, ...], which as in NumPy is a view even of one element.
// The dots get the position of the closing bracket, by which spell tells them from the user's and leaves them out.
func (r *rewriter) keepView(e ast.Expr) {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && slices.Contains(views, method.Sel.Name) {
		r.keepView(method.X)
	}
	if member(call.Fun) != "Index" {
		return
	}
	r.keepView(call.Args[0])
	leavesView := func(item ast.Expr) bool {
		name, _ := callOf(item)
		return name == "Span" || member(item) != ""
	}
	if !slices.ContainsFunc(call.Args[1:], leavesView) {
		call.Args, r.changed = append(call.Args, syntax.Member("Dots", call.Rparen)), true
	}
}

func (r *rewriter) update(node ast.Stmt, left ast.Expr, at token.Pos, operator string, value ast.Expr) ast.Stmt {
	if !IsArray(r.typeOf(left)) {
		return node
	}
	return &ast.ExprStmt{X: r.call("Update", node.Pos(), at, node.End(), r.target(left), syntax.Quote(operator, at), value)}
}

// tuple keeps the assignment, so that Go evaluates its operands, and writes to the arrays after it:
//
//	{ var t *Target; Keep(&t, At(a, i)).Value, x = f(); AssignAll(t) }
func (r *rewriter) tuple(node *ast.AssignStmt) *ast.BlockStmt {
	start, end := node.Pos(), node.End()
	slots := &ast.ValueSpec{Type: &ast.StarExpr{Star: start, X: syntax.Member("Target", start)}}
	var targets []ast.Expr
	for i, left := range node.Lhs {
		if isIndex(left) {
			name, at := syntax.Sugar+strconv.Itoa(i), left.Pos()
			slots.Names, targets = append(slots.Names, ident(name, start)), append(targets, ident(name, at))
			keep := r.call("Keep", at, at, left.End(), &ast.UnaryExpr{OpPos: at, Op: token.AND, X: ident(name, at)}, r.target(left))
			node.Lhs[i] = &ast.SelectorExpr{X: keep, Sel: ident("Value", at)}
			if len(node.Rhs) == len(node.Lhs) {
				node.Rhs[i] = r.widen(node.Rhs[i])
			}
		}
	}
	return &ast.BlockStmt{Lbrace: start, Rbrace: end - 1, List: []ast.Stmt{
		&ast.DeclStmt{Decl: &ast.GenDecl{TokPos: start, Tok: token.VAR, Specs: []ast.Spec{slots}}},
		node,
		&ast.ExprStmt{X: r.call("AssignAll", start, node.TokPos, end, targets...)},
	}}
}
