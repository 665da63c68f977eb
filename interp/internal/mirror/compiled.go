package mirror

import (
	"go/types"
	"reflect"

	"github.com/xrepl-go/xrepl/interp/internal/symbols"
)

// Interpreted reports whether the package's code runs in the interpreter.
func Interpreted(pkg *types.Package) bool {
	return pkg != nil && (pkg.Path() == "main" || symbols.HasSource(pkg.Path()))
}

// A pair is one type of a compiled package, seen from both sides.
type pair struct {
	checked types.Type
	runtime reflect.Type
}

// Meet records the two sides of a compiled symbol's type. The types in it that have no exported
// name, or lie in a package that cannot be imported, are found from there.
func (m *Map) Meet(checked types.Type, runtime reflect.Type) {
	if !m.met[checked] {
		if m.met == nil {
			m.met = map[types.Type]bool{}
		}
		m.met[checked] = true
		m.unexplored = append(m.unexplored, pair{checked, runtime})
	}
}

func (m *Map) compiled(t *types.Named) reflect.Type {
	if t.Obj().Pkg() == nil {
		return reflect.TypeFor[error]()
	}
	if found, ok := symbols.Compiled(t.Obj().Pkg().Path()).Types[t.Obj().Name()]; ok {
		m.Meet(t, found)
		return found
	}
	for m.discovered[t] == nil {
		if len(m.unexplored) == 0 {
			panic(Unknown{t})
		}
		next := m.unexplored[0]
		m.unexplored = m.unexplored[1:]
		m.explore(next.checked, next.runtime)
	}
	return m.discovered[t]
}

// explore meets the parts of a type.
func (m *Map) explore(checked types.Type, runtime reflect.Type) {
	switch t := types.Unalias(checked).(type) {
	case *types.Named:
		if m.discovered == nil {
			m.discovered = map[*types.Named]reflect.Type{}
		}
		m.discovered[t] = runtime
		m.explore(t.Underlying(), runtime)
		for method := range t.Methods() {
			if found, ok := reflect.PointerTo(runtime).MethodByName(method.Name()); ok {
				m.exploreSignature(method.Signature(), found.Type)
			}
		}
	case *types.Signature:
		m.exploreSignature(t, runtime)
	case *types.Struct:
		for i := range t.NumFields() {
			// The export data is one platform's, and another's unexported fields may differ.
			if field, ok := runtime.FieldByName(t.Field(i).Name()); ok && (field.IsExported() || field.Anonymous) {
				m.Meet(t.Field(i).Type(), field.Type)
			}
		}
	case *types.Interface:
		for method := range t.Methods() {
			if found, ok := runtime.MethodByName(method.Name()); ok {
				m.Meet(method.Type(), found.Type)
			}
		}
	case *types.Map:
		m.Meet(t.Key(), runtime.Key())
		m.Meet(t.Elem(), runtime.Elem())
	case interface{ Elem() types.Type }:
		m.Meet(t.Elem(), runtime.Elem())
	}
}

func (m *Map) exploreSignature(checked *types.Signature, runtime reflect.Type) {
	receivers := runtime.NumIn() - checked.Params().Len()
	for i := range checked.Params().Len() {
		m.Meet(checked.Params().At(i).Type(), runtime.In(receivers+i))
	}
	for i := range checked.Results().Len() {
		m.Meet(checked.Results().At(i).Type(), runtime.Out(i))
	}
}
