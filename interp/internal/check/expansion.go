package check

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/xrepl-go/xrepl/internal/bytesize"
)

// A declaration that names the one before it twice doubles a constant or a type. After forty of them go/types would
// take all memory or never end, and Ctrl-C does not stop it. So these sizes are estimated from the syntax first.
const (
	maxStringBytes = 16 << 20
	maxFields      = 1 << 16 // of a type, where a struct in it counts as its fields
)

// expansion measures constants and types. It knows no scopes: a name stands for the largest of its declarations.
type expansion struct {
	earlier  func(name string) types.Object
	declared map[string][]ast.Expr
	sizes    map[ast.Expr]extent
}

// An extent is the size of a constant string, or that of a type. It counts only up to just past the limits.
type extent struct{ bytes, fields int }

// checkExpansion refuses the first constant or type in the code that is past its limit.
func checkExpansion[N ast.Node](c *Checker, code []N, earlier func(name string) types.Object) error {
	x := expansion{earlier, map[string][]ast.Expr{}, map[ast.Expr]extent{}}
	var candidates []ast.Expr
	for _, root := range code {
		for node := range ast.Preorder(root) {
			switch node := node.(type) {
			case *ast.GenDecl:
				x.declare(node)
			case *ast.BinaryExpr, *ast.StructType:
				candidates = append(candidates, node.(ast.Expr))
			}
		}
	}
	for _, e := range candidates {
		switch size := x.size(e); {
		case size.bytes > maxStringBytes:
			return c.Errorf(e.Pos(), "a constant string of more than %s is not supported; use strings.Repeat", bytesize.Format(maxStringBytes))
		case size.fields > maxFields:
			return c.Errorf(e.Pos(), "a type of more than %d fields, with those of the structs in it, is not supported; use arrays or pointers", maxFields)
		}
	}
	return nil
}

func (x expansion) declare(declaration *ast.GenDecl) {
	for _, spec := range declaration.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			x.declared[spec.Name.Name] = append(x.declared[spec.Name.Name], spec.Type)
		case *ast.ValueSpec:
			for i := 0; declaration.Tok == token.CONST && i < min(len(spec.Names), len(spec.Values)); i++ {
				x.declared[spec.Names[i].Name] = append(x.declared[spec.Names[i].Name], spec.Values[i])
			}
		}
	}
}

func (x expansion) size(e ast.Expr) extent {
	if _, known := x.sizes[e]; !known {
		x.sizes[e] = extent{} // for a declaration that leads to itself
		size := x.measure(e)
		x.sizes[e] = extent{min(size.bytes, maxStringBytes+1), min(size.fields, maxFields+1)}
	}
	return x.sizes[e]
}

func (x expansion) measure(e ast.Expr) (size extent) {
	switch e := e.(type) {
	case *ast.Ident:
		if x.declared[e.Name] == nil {
			return extentOf(x.earlier(e.Name))
		}
		for _, definition := range x.declared[e.Name] {
			size = extent{max(size.bytes, x.size(definition).bytes), max(size.fields, x.size(definition).fields)}
		}
	case *ast.ParenExpr:
		return x.size(e.X)
	case *ast.BasicLit:
		if e.Kind == token.STRING {
			size.bytes = len(e.Value) - len(`""`)
		}
	case *ast.BinaryExpr:
		if e.Op == token.ADD {
			size.bytes = x.size(e.X).bytes + x.size(e.Y).bytes
		}
	case *ast.ArrayType:
		if e.Len != nil {
			return x.size(e.Elt)
		}
	case *ast.StructType:
		for _, field := range e.Fields.List {
			size.fields += max(len(field.Names), 1) * max(x.size(field.Type).fields, 1)
		}
	}
	return size
}

func extentOf(earlier types.Object) (size extent) {
	switch earlier := earlier.(type) {
	case *types.Const:
		if earlier.Val().Kind() == constant.String {
			size.bytes = len(constant.StringVal(earlier.Val()))
		}
	case *types.TypeName:
		size.fields = fieldsIn(earlier.Type())
	}
	return size
}

func fieldsIn(t types.Type) (fields int) {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return fieldsIn(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			fields += max(fieldsIn(field.Type()), 1)
		}
	}
	return fields
}
