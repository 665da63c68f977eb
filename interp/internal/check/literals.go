package check

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// nameFields gives keys to the literals of an earlier cell's structs, and reports whether there were
// any. Each unit is a package of its own, and go/types lets a literal without keys fill no unexported field of another.
func nameFields(unit *Unit, faults []types.Error) (changed bool) {
	ast.Inspect(unit.Files[0], func(node ast.Node) bool {
		literal, ok := node.(*ast.CompositeLit)
		if !ok || !slices.ContainsFunc(literal.Elts, func(element ast.Expr) bool { return fillsUnexported(element, faults) }) {
			return true
		}
		fields := structOf(unit.Info.TypeOf(literal))
		if fields == nil || fields.NumFields() != len(literal.Elts) {
			return true
		}
		var keyed []ast.Expr
		for i, element := range literal.Elts {
			field := fields.Field(i)
			if _, done := element.(*ast.KeyValueExpr); done || field.Pkg().Path() != "main" || field.Name() == "_" {
				return true
			}
			key := &ast.Ident{Name: field.Name(), NamePos: element.Pos()}
			keyed = append(keyed, &ast.KeyValueExpr{Key: key, Colon: element.Pos(), Value: element})
		}
		literal.Elts, changed = keyed, true
		return true
	})
	return changed
}

func fillsUnexported(element ast.Expr, faults []types.Error) bool {
	return slices.ContainsFunc(faults, func(e types.Error) bool {
		return element.Pos() <= e.Pos && e.Pos < element.End() && strings.HasPrefix(e.Msg, "implicit assignment to unexported field")
	})
}

// structOf looks through the pointer type that a literal has when its & is left out.
func structOf(t types.Type) *types.Struct {
	if t == nil {
		return nil
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, _ := t.Underlying().(*types.Struct)
	return fields
}
