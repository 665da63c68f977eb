package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"
)

// declarations checks a run of declarations. Methods of earlier types make units of their own.
func (c *Cell) declarations(list []ast.Decl) error {
	list = c.withGenericReceivers(list)
	own := map[string]bool{}
	for _, name := range c.declaredBy(list) {
		own[name] = true
	}
	late := func(declaration ast.Decl) bool {
		name := receiverName(declaration)
		return !own[name] && c.userType(name) != nil
	}
	for len(list) > 0 {
		n := 1
		for n < len(list) && late(list[n]) == late(list[0]) {
			n++
		}
		check := c.declare
		if late(list[0]) {
			check = c.extend
		}
		if err := check(list[:n]); err != nil {
			return err
		}
		list = list[n:]
	}
	return nil
}

func (c *Cell) declare(list []ast.Decl) error {
	unit, faults := c.check(list)
	if len(faults) > 0 {
		c.hintAtOrder(list, faults)
		return report(faults)
	}
	file := unit.Files[0]
	if err := c.checker.checkImports(list); err != nil {
		return err
	}
	unit.Replaces = map[*types.Func]*types.Func{}
	for _, name := range c.declaredBy(list) {
		if name == "." {
			return c.checker.Errorf(list[0].Pos(), "a dot import is not supported in a cell; give the package a short name")
		}
		_, object := unit.Info.Scopes[file].LookupParent(name, 0)
		if object == nil {
			continue // _ or init
		}
		if function, ok := object.(*types.Func); ok {
			if old, ok := c.lookup(name).(*types.Func); ok && types.Identical(old.Type(), function.Type()) {
				unit.Replaces[function] = old
			}
		}
		unit.Generic = unit.Generic || isGeneric(object)
		c.names[name] = object
	}
	if unit.Generic {
		c.checker.generic[unit.Package] = unit
		c.undo = append(c.undo, func() { delete(c.checker.generic, unit.Package) })
	}
	c.add(unit)
	return nil
}

// hintAtOrder adds a remedy to the first call of an undefined function in a cell of declarations. The user may be
// about to declare it, as one of two functions that call each other.
func (c *Cell) hintAtOrder(list []ast.Decl, faults []types.Error) {
	called := map[token.Pos]string{}
	for _, declaration := range list {
		for node := range ast.Preorder(declaration) {
			if call, ok := node.(*ast.CallExpr); ok {
				called[call.Pos()] = leaf(call.Fun).Name
			}
		}
	}
	remedy := "declare the two in one cell: on one line, or pasted together"
	if c.mode.Postpones {
		remedy = "put the two declarations next to each other"
	}
	for i, fault := range faults {
		name := called[fault.Pos]
		plain := fault.Msg == "undefined: "+name
		guess := strings.HasPrefix(fault.Msg, "undefined: "+name+"; did you mean")
		if c.onlyDeclares && (plain || guess) {
			joint := "; if"
			if guess {
				joint = " If"
			}
			faults[i].Msg += fmt.Sprintf("%s %s comes later, %s", joint, name, remedy)
			return
		}
	}
}

func isGeneric(object types.Object) bool {
	t, ok := object.Type().(interface{ TypeParams() *types.TypeParamList })
	return ok && t.TypeParams().Len() > 0
}

// declaredBy returns the names that declarations bind in their file or package.
func (c *Cell) declaredBy(list []ast.Decl) []string {
	var names []string
	for _, declaration := range list {
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			if declaration.Recv == nil {
				names = append(names, declaration.Name.Name)
			}
		case *ast.GenDecl:
			for _, spec := range declaration.Specs {
				names = append(names, c.specNames(spec)...)
			}
		}
	}
	return names
}

func (c *Cell) specNames(spec ast.Spec) (names []string) {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		return []string{spec.Name.Name}
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			names = append(names, name.Name)
		}
	case *ast.ImportSpec:
		if spec.Name != nil {
			return []string{spec.Name.Name}
		}
		path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		if pkg, err := (importer{Checker: c.checker}).Import(path); err == nil {
			return []string{pkg.Name()}
		}
	}
	return names
}
