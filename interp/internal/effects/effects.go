package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/xrepl-go/xrepl/interp/internal/check"
)

// Effects is what a cell does with variables at the top level, its own included.
type Effects struct {
	Mentions []Mention
	Writes   []Write
}

// Mention is one use of a variable.
type Mention struct {
	Variable *types.Var
	Pos      token.Pos
	Lasting  bool // in a function, or for its address: the variable may be used when the cell has ended
}

// Write is an assignment to a variable, or to a part of it that no pointer, slice or map leads to.
type Write struct {
	Variable *types.Var
	Fields   []int // the part, as reflect.Value.FieldByIndex takes it
	Lasting  bool  // in a function, which later cells may call
}

// Of returns the effects of a cell.
func Of(cell *check.Cell) Effects {
	var e Effects
	for _, unit := range cell.Units {
		for _, declaration := range unit.Files[0].Decls {
			function, ok := declaration.(*ast.FuncDecl)
			ast.Walk(walker{&e, unit, ok && unit.Info.Defs[function.Name] != unit.Entry}, declaration)
		}
	}
	return e
}

type walker struct {
	*Effects
	unit    *check.Unit
	lasting bool
}

func (w walker) Visit(node ast.Node) ast.Visitor {
	switch node := node.(type) {
	case *ast.FuncLit:
		w.lasting = true
	case *ast.UnaryExpr:
		w.lasting = w.lasting || node.Op == token.AND
	case *ast.Ident:
		if variable := w.global(node); variable != nil {
			w.Mentions = append(w.Mentions, Mention{variable, node.Pos(), w.lasting})
		}
	case *ast.AssignStmt:
		w.write(node.Lhs...)
	case *ast.IncDecStmt:
		w.write(node.X)
	case *ast.RangeStmt:
		w.write(node.Key, node.Value)
	}
	return w
}

func (w walker) global(name *ast.Ident) *types.Var {
	variable, _ := w.unit.Info.Uses[name].(*types.Var)
	if hoisted := w.unit.Hoisted[variable]; hoisted != nil {
		return hoisted
	}
	if variable == nil || variable.Pkg().Path() != "main" || variable.Parent() != variable.Pkg().Scope() {
		return nil
	}
	return variable
}

func (w walker) write(targets ...ast.Expr) {
	for _, target := range targets {
		if variable, fields := w.place(target); variable != nil {
			w.Writes = append(w.Writes, Write{variable, fields, w.lasting})
		}
	}
}

// place returns the variable that holds a target, if any. An element of a Go array stands for all of it.
func (w walker) place(target ast.Expr) (variable *types.Var, fields []int) {
	for {
		switch part := ast.Unparen(target).(type) {
		case *ast.Ident:
			return w.global(part), fields
		case *ast.SelectorExpr:
			selection := w.unit.Info.Selections[part]
			if selection == nil || selection.Indirect() {
				return nil, nil
			}
			target, fields = part.X, slices.Concat(selection.Index(), fields)
		case *ast.IndexExpr:
			if _, ok := w.unit.Info.TypeOf(part.X).Underlying().(*types.Array); !ok {
				return nil, nil
			}
			target, fields = part.X, nil
		default:
			return nil, nil
		}
	}
}
