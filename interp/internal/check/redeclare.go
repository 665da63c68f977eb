package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A cell shares a variable of an earlier unit by starting with "x := x", whose new x is hoisted to the
// old one's memory. Go's own rules for a scope that has x already then do the rest.

// passing is the suffix of a temporary that takes the value of a var declaration, and hands it to the shared variable.
const passing = " anew"

// shares is the statements "x := x" of a unit, by name.
type shares map[string]*ast.AssignStmt

// earlier returns the variable that a name has before the unit that is being checked, or nil.
func (c *Cell) earlier(name *ast.Ident) *types.Var {
	variable, _ := c.lookup(name.Name).(*types.Var)
	if c.mode.Apart || !token.IsIdentifier(name.Name) {
		return nil
	}
	return variable
}

func assignment(left string, how token.Token, right string, at token.Pos) *ast.AssignStmt {
	return &ast.AssignStmt{
		Lhs: []ast.Expr{&ast.Ident{Name: left, NamePos: at}}, Tok: how, TokPos: at,
		Rhs: []ast.Expr{&ast.Ident{Name: right, NamePos: at}},
	}
}

// share adds the statement that shares a name's earlier variable.
func (s shares) share(list []ast.Stmt, name *ast.Ident) []ast.Stmt {
	s[name.Name] = assignment(name.Name, token.DEFINE, name.Name, name.Pos())
	return append(list, s[name.Name])
}

// entryAssigning is entryOf, but in y, err := f() with a new y, an err of an earlier cell is assigned to, if its type
// allows. To find that out it checks the statements up to that one only: a check rewrites notation for good, and
// later statements would be rewritten for types that may yet change.
func (c *Cell) entryAssigning(list []ast.Stmt) (*ast.FuncDecl, shares) {
	entry, shared, declared := entryOf(list), shares{}, map[string]bool{}
	body := entry.Body
	body.List = nil
	for _, statement := range list {
		var old []*ast.Ident
		anyNew := false
		for _, name := range variablesOf(statement) {
			if !declared[name.Name] && c.earlier(name) != nil {
				old = append(old, name)
			} else {
				anyNew = anyNew || !declared[name.Name]
			}
			declared[name.Name] = true
		}
		if _, short := statement.(*ast.AssignStmt); !short || !anyNew {
			old = nil
		}
		for _, name := range old {
			body.List = shared.share(body.List, name)
		}
		body.List = append(body.List, entryOf([]ast.Stmt{statement}).Body.List...)
		if old != nil && c.faultIn(entry, statement) {
			for _, name := range old {
				body.List = slices.DeleteFunc(body.List, func(s ast.Stmt) bool { return s == shared[name.Name] })
				delete(shared, name.Name)
			}
		}
	}
	return entry, shared
}

func (c *Cell) faultIn(entry *ast.FuncDecl, statement ast.Stmt) bool {
	start, end := statement.Pos(), statement.End()
	_, faults := c.check([]ast.Decl{entry})
	return slices.ContainsFunc(faults, func(e types.Error) bool { return start <= e.Pos && e.Pos <= end })
}

// shareUsed turns the declaration of a variable that earlier functions use into an assignment, if its
// type stays. Any other gets new memory, so that pointers keep the old value. It reports any change.
func (c *Cell) shareUsed(body *ast.BlockStmt, info *types.Info, shared shares) bool {
	before := len(shared)
	sharable := func(name *ast.Ident) bool {
		old, fresh := c.earlier(name), info.Defs[name]
		return old != nil && fresh != nil && shared[name.Name] == nil &&
			types.Identical(old.Type(), fresh.Type()) && c.isUsed(name.Name)
	}
	var list []ast.Stmt
	for _, statement := range body.List {
		names := variablesOf(statement)
		old := slices.DeleteFunc(slices.Clone(names), func(name *ast.Ident) bool { return !sharable(name) })
		if _, labeled := statement.(*ast.LabeledStmt); labeled || len(old) == 0 {
			list = append(list, statement)
			continue
		}
		for _, name := range old {
			list = shared.share(list, name)
		}
		switch statement := statement.(type) {
		case *ast.AssignStmt:
			if !slices.ContainsFunc(names, func(name *ast.Ident) bool { return info.Defs[name] != nil && shared[name.Name] == nil }) {
				statement.Tok = token.ASSIGN
			}
			list = append(list, statement)
		case *ast.DeclStmt:
			list = append(list, passedOn(statement.Decl.(*ast.GenDecl), old)...)
		}
	}
	body.List = list
	return len(shared) > before
}

// passedOn returns a var declaration in which the old names get their values by assignment.
func passedOn(declaration *ast.GenDecl, old []*ast.Ident) (list []ast.Stmt) {
	for _, spec := range declaration.Specs {
		list = append(list, &ast.DeclStmt{Decl: &ast.GenDecl{Tok: token.VAR, TokPos: spec.Pos(), Specs: []ast.Spec{spec}}})
		for _, name := range spec.(*ast.ValueSpec).Names {
			if slices.Contains(old, name) {
				list = append(list, assignment(name.Name, token.ASSIGN, name.Name+passing, name.Pos()))
				name.Name += passing
			}
		}
	}
	return list
}
