package notation

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// HintAtCalls is for a file with a package clause, where there is no notation. To each fault that comes of using some,
// it adds the call to write instead.
func HintAtCalls(file *ast.File, info *types.Info, faults []types.Error) {
	for node := range ast.Preorder(file) {
		var operands []ast.Expr
		remedy := "a method, as in a.Add(b)"
		switch node := node.(type) {
		case *ast.BinaryExpr:
			operands = []ast.Expr{node.X, node.Y}
		case *ast.UnaryExpr:
			operands, remedy = []ast.Expr{node.X}, "Neg or Not"
		case *ast.StarExpr:
			operands, remedy = []ast.Expr{node.X}, "Pow"
		case *ast.AssignStmt:
			if node.Tok != token.ASSIGN && node.Tok != token.DEFINE {
				operands, remedy = node.Lhs, "Set, as in a.Set(a.Add(b))"
			}
		case *ast.IndexExpr:
			operands, remedy = []ast.Expr{node.X}, "Slice, Take or Filter"
		case *ast.IndexListExpr:
			operands, remedy = []ast.Expr{node.X}, "Slice"
		case *ast.SliceExpr:
			operands, remedy = []ast.Expr{node.X}, "Slice"
		}
		if !slices.ContainsFunc(operands, facts{info}.isArray) {
			continue
		}
		for i, fault := range faults[:min(len(faults), maxFindings)] {
			if node.Pos() <= fault.Pos && fault.Pos < node.End() && !isUndefined(fault) && !strings.Contains(fault.Msg, syntax.OnlyInCells) {
				faults[i].Msg += "; " + syntax.OnlyInCells + ": call " + remedy
			}
		}
	}
}
