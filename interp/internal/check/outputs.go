package check

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/types/typeutil"
)

// Outputs names the values of last expressions. Each is an ordinary variable, named as in "Out[3]".
type Outputs struct {
	Next   string // for this cell's value
	Latest string // what _ stands for; empty if there is none
}

// valuesOf returns names for the values of a cell's last expression, or nil if there are none to show.
func (c *Cell) valuesOf(last ast.Expr, info *types.Info) []*ast.Ident {
	if call, ok := ast.Unparen(last).(*ast.CallExpr); ok {
		c.Last = typeutil.Callee(info, call)
	}
	checked := info.Types[last]
	if !checked.IsValue() || checked.IsNil() || prints(c.Last) {
		return nil
	}
	names := []*ast.Ident{{Name: c.outputs.Next, NamePos: last.Pos()}}
	if tuple, ok := checked.Type.(*types.Tuple); ok {
		for i := 1; i < tuple.Len(); i++ {
			names = append(names, &ast.Ident{Name: fmt.Sprint(c.outputs.Next, i), NamePos: last.Pos()})
		}
	}
	return names
}

func prints(callee types.Object) bool {
	return callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "fmt" &&
		(strings.HasPrefix(callee.Name(), "Print") || strings.HasPrefix(callee.Name(), "Fprint"))
}

// nameOutputs replaces _ and Out[n] by their variables, where Go has no meaning for them, and reports
// whether there were any.
func (c *Cell) nameOutputs(file *ast.File, faults []types.Error) (changed bool) {
	faulted := func(node ast.Node, message string) bool {
		return slices.ContainsFunc(faults, func(e types.Error) bool {
			return e.Pos == node.Pos() && strings.HasPrefix(e.Msg, message)
		})
	}
	astutil.Apply(file, func(cursor *astutil.Cursor) bool {
		name := ""
		switch node := cursor.Node().(type) {
		case *ast.Ident:
			if node.Name == "_" && faulted(node, "cannot use _ as value") {
				name = c.outputs.Latest
			}
		case *ast.IndexExpr:
			if n, ok := node.Index.(*ast.BasicLit); ok && leaf(node.X).Name == "Out" && faulted(node, "undefined: Out") {
				name = "Out[" + n.Value + "]"
			}
			if name != "" && c.lookup(name) == nil {
				faults[slices.IndexFunc(faults, func(e types.Error) bool { return e.Pos == node.Pos() })].Msg =
					name + " has no value: that cell showed none, or it was dropped to save memory"
				name = ""
			}
		}
		if name != "" {
			cursor.Replace(&ast.Ident{Name: name, NamePos: cursor.Node().Pos()})
			changed = true
		}
		return name == ""
	}, nil)
	return changed
}
