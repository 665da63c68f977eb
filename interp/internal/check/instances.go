package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

// Instance returns a unit whose Entry does nothing but return an instance of a generic function.
func (c *Checker) Instance(function *types.Func, arguments []types.Type) (*Unit, error) {
	pkg, at := types.NewPackage("main", "main"), function.Pos()
	pkg.Scope().Insert(function)
	instance := &ast.IndexListExpr{X: &ast.Ident{Name: function.Name(), NamePos: at}, Lbrack: at, Rbrack: at}
	for i, argument := range arguments {
		name := fmt.Sprint("argument ", i)
		pkg.Scope().Insert(types.NewTypeName(token.NoPos, pkg, name, argument))
		instance.Indices = append(instance.Indices, &ast.Ident{Name: name, NamePos: at})
	}
	entry := entryOf([]ast.Stmt{&ast.ReturnStmt{Return: at, Results: []ast.Expr{instance}}})
	entry.Type.Results = &ast.FieldList{List: []*ast.Field{{Type: &ast.InterfaceType{Methods: &ast.FieldList{}}}}}
	unit, faults := c.check(pkg, &ast.File{Name: ast.NewIdent("main"), Decls: []ast.Decl{entry}})
	if len(faults) > 0 {
		return nil, report(faults)
	}
	unit.Entry = unit.Info.Defs[entry.Name].(*types.Func)
	return unit, nil
}
