package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/notation"
)

// entryName is the function that holds a unit's statements. No Go identifier can clash with it.
const entryName = "the cell"

// statements checks a run of statements. Go would refuse x := 1; x := 2, so a statement that declares a name of
// its run again starts a new unit.
func (c *Cell) statements(list []ast.Stmt, endsCell bool) error {
	declared := map[string]bool{"_": true}
	for i, statement := range list {
		names := variablesOf(statement)
		old := func(name *ast.Ident) bool { return declared[name.Name] }
		_, short := statement.(*ast.AssignStmt)
		if slices.ContainsFunc(names, old) && (!short || !slices.ContainsFunc(names, func(n *ast.Ident) bool { return !old(n) })) {
			if err := c.body(list[:i], false); err != nil {
				return err
			}
			return c.statements(list[i:], endsCell)
		}
		for _, name := range names {
			declared[name.Name] = true
		}
	}
	if len(list) == 0 {
		return nil
	}
	return c.body(list, endsCell)
}

// variablesOf returns the names on the left of := or in a var declaration, without blank ones.
func variablesOf(statement ast.Stmt) (names []*ast.Ident) {
	switch statement := statement.(type) {
	case *ast.LabeledStmt:
		return variablesOf(statement.Stmt)
	case *ast.AssignStmt:
		if statement.Tok == token.DEFINE {
			for _, left := range statement.Lhs {
				names = append(names, leaf(left))
			}
		}
	case *ast.DeclStmt:
		for _, spec := range statement.Decl.(*ast.GenDecl).Specs {
			if values, ok := spec.(*ast.ValueSpec); ok {
				names = append(names, values.Names...)
			}
		}
	}
	return slices.DeleteFunc(names, func(name *ast.Ident) bool { return name.Name == "_" })
}

// body checks statements as one unit. If they end the cell, the values of a last expression go to new variables.
func (c *Cell) body(list []ast.Stmt, endsCell bool) error {
	entry, shared := c.entryAssigning(list)
	unit, faults := c.check([]ast.Decl{entry})
	var values []*ast.Ident
	rewritten := entry.Body.List
	if last, ok := rewritten[len(rewritten)-1].(*ast.ExprStmt); ok && endsCell {
		if values = c.valuesOf(last.X, unit.Info); values != nil {
			c.ifShown, c.ifUnshown = notation.Shown(last.X, unit.Info), notation.Unshown(last.X, unit.Info)
			capture := &ast.AssignStmt{Tok: token.DEFINE, TokPos: last.Pos(), Rhs: []ast.Expr{last.X}}
			for _, value := range values {
				capture.Lhs = append(capture.Lhs, value)
			}
			entry.Body.List = append(rewritten[:len(rewritten)-1], entryOf([]ast.Stmt{capture}).Body.List...)
			unit, faults = c.check([]ast.Decl{entry})
		}
	}
	if len(faults) == 0 && c.shareUsed(entry.Body, unit.Info, shared) {
		unit, faults = c.check([]ast.Decl{entry})
	}
	if len(faults) > 0 {
		return report(faults)
	}
	unit.Entry = unit.Info.Defs[entry.Name].(*types.Func)
	c.hoist(unit, unit.Info.Scopes[entry.Type], shared)
	for i, value := range values {
		c.Values = append(c.Values, c.names[value.Name].(*types.Var))
		if i > 0 {
			delete(c.names, value.Name)
		}
	}
	c.add(unit)
	return nil
}

// entryOf makes a function of statements. After each declaration it uses the variable's address,
// which keeps the variable in memory and counts as a use.
func entryOf(list []ast.Stmt) *ast.FuncDecl {
	body := &ast.BlockStmt{Lbrace: list[0].Pos(), Rbrace: list[len(list)-1].End()}
	for _, statement := range list {
		body.List = append(body.List, statement)
		for _, name := range variablesOf(statement) {
			address := func() ast.Expr {
				return &ast.UnaryExpr{Op: token.AND, OpPos: name.Pos(), X: &ast.Ident{Name: name.Name, NamePos: name.Pos()}}
			}
			body.List = append(body.List, &ast.AssignStmt{
				Lhs: []ast.Expr{&ast.Ident{Name: "_", NamePos: name.Pos()}}, Tok: token.ASSIGN,
				Rhs: []ast.Expr{&ast.BinaryExpr{X: address(), Op: token.EQL, Y: address()}},
			})
		}
	}
	return &ast.FuncDecl{
		Name: &ast.Ident{Name: entryName, NamePos: body.Lbrace},
		Type: &ast.FuncType{Func: body.Lbrace, Params: &ast.FieldList{}},
		Body: body,
	}
}

// hoist binds a global for each variable of a scope. The globals get a package of their own, so
// that they keep nothing of the unit alive.
func (c *Cell) hoist(unit *Unit, scope *types.Scope, shared shares) {
	unit.Hoisted = map[*types.Var]*types.Var{}
	for _, name := range scope.Names() {
		local, ok := scope.Lookup(name).(*types.Var)
		if !ok || strings.HasSuffix(name, passing) {
			continue
		}
		global := new(types.Var)
		if shared[name] != nil { // the same object, which now stands at the new declaration
			global = c.lookup(name).(*types.Var)
			was := *global
			c.undo = append(c.undo, func() { *global = was })
			if c.checker.names[name] == global {
				c.Shared = append(c.Shared, global)
			}
		}
		holder := types.NewPackage("main", "main")
		*global = *types.NewVar(local.Pos(), holder, name, local.Type())
		holder.Scope().Insert(global)
		unit.Hoisted[local], c.names[name] = global, global
	}
}
