package persist

import (
	"fmt"
	"go/types"
	"math/rand"
	"reflect"
)

// typeValue returns the node that gives package values a run-time type.
func (g *graph) typeValue(t reflect.Type) *node {
	return g.node(t, "", func(n *node) {
		if expression, private := sourceTypes[t]; private {
			n.code, n.imports = "var "+typeVariable+" = "+expression, map[string]string{"reflect": "reflect", "rand": "math/rand"}
		} else {
			n.code = "var " + typeVariable + " *" + g.spell(n, g.checkedFor(n, t))
		}
	})
}

// sourceTypes has expressions for the private types behind rand.NewSource, which package values can save.
var sourceTypes = map[reflect.Type]string{
	reflect.TypeOf(rand.NewSource(0)):        "reflect.TypeOf(rand.NewSource(0))",
	reflect.TypeOf(rand.NewSource(0)).Elem(): "reflect.TypeOf(rand.NewSource(0)).Elem()",
}

// checkedFor is checked for a node, which fails if there is no such type.
func (g *graph) checkedFor(n *node, t reflect.Type) types.Type {
	if checked := g.checked(t); checked != nil {
		return checked
	}
	n.fail(nameless(t.String()))
	return types.Typ[types.Invalid]
}

func nameless(t string) error {
	return fmt.Errorf("it holds a value of %s, a type that cells cannot name", t)
}

// checked returns the checker's form of a run-time type, or nil. Compiled code may have made one that no cell mentions.
func (g *graph) checked(t reflect.Type) types.Type {
	if t == reflect.TypeFor[any]() { // which a constraint without methods is too, at run time
		return types.Universe.Lookup("any").Type()
	}
	if known := g.Linker.Checked(t); known != nil {
		return known
	}
	if t.Name() != "" {
		if object := g.compiled(t.PkgPath(), t.Name()); object != nil {
			return object.Type()
		}
		return nil
	}
	if kind := t.Kind(); kind != reflect.Pointer && kind != reflect.Slice && kind != reflect.Map {
		return nil
	}
	switch element := g.checked(t.Elem()); {
	case element == nil:
	case t.Kind() == reflect.Pointer:
		return types.NewPointer(element)
	case t.Kind() == reflect.Slice:
		return types.NewSlice(element)
	case g.checked(t.Key()) != nil:
		return types.NewMap(g.checked(t.Key()), element)
	}
	return nil
}

// compiled returns what a cell can name of a package, or of the universe for no path; or else nil.
func (g *graph) compiled(path, name string) types.Object {
	if path == "" {
		return types.Universe.Lookup(name)
	}
	if pkg, err := g.Checker.Package(path); err == nil {
		if object := pkg.Scope().Lookup(name); object != nil && object.Exported() {
			return object
		}
	}
	return nil
}

// spell returns a type as Go, and adds the names in it to a node's scope.
func (g *graph) spell(n *node, t types.Type) string {
	g.addNames(n, t)
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg.Path() == "main" {
			return ""
		}
		return pkg.Name()
	})
}

func (g *graph) addNames(n *node, t types.Type) {
	for _, part := range partsOf(t) {
		g.addNames(n, part)
	}
	named, ok := t.(interface{ Obj() *types.TypeName })
	if _, parameter := t.(*types.TypeParam); !ok || parameter {
		return
	}
	switch name := named.Obj(); {
	case name.Pkg() == nil:
	case isUsers(name) && isGlobal(name):
		n.use(name.Name(), g.object(name))
	case isUsers(name):
		n.fail(fmt.Errorf("its type %s is declared inside a function or a block", name.Name()))
	case g.compiled(name.Pkg().Path(), name.Name()) == nil:
		n.fail(nameless(name.Pkg().Name() + "." + name.Name()))
	default:
		n.fail(n.add(name.Pkg().Name(), nil, name.Pkg().Path()))
	}
}

// partsOf returns the types that are written in a type.
func partsOf(t types.Type) (parts []types.Type) {
	switch t := t.(type) {
	case interface{ TypeArgs() *types.TypeList }:
		for argument := range t.TypeArgs().Types() {
			parts = append(parts, argument)
		}
	case *types.Signature:
		for parameter := range t.TypeParams().TypeParams() {
			parts = append(parts, parameter.Constraint())
		}
		parts = append(parts, t.Params(), t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Interface:
		for method := range t.ExplicitMethods() {
			parts = append(parts, method.Type())
		}
		for embedded := range t.EmbeddedTypes() {
			parts = append(parts, embedded)
		}
	case *types.Union:
		for term := range t.Terms() {
			parts = append(parts, term.Type())
		}
	case *types.Map:
		parts = append(parts, t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		parts = append(parts, t.Elem())
	}
	return parts
}
