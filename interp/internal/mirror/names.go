package mirror

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// arguments returns what follows a type's name where the runtime prints it, as in Pair[int;string].
// Before the semicolon stand the arguments of the function that declares it.
func (m *Map) arguments(t *types.Named) string {
	outer, _ := m.Local(t.Obj())
	var groups []string
	for _, group := range [][]types.Type{outer, slices.Collect(t.TypeArgs().Types())} {
		var texts []string
		for _, argument := range group {
			texts = append(texts, m.argument(argument))
		}
		if texts != nil {
			groups = append(groups, strings.Join(texts, ","))
		}
	}
	if groups == nil {
		return ""
	}
	return "[" + strings.Join(groups, ";") + "]"
}

// argument names a type as the linker does: with its package's whole path, and a local one with its number.
func (m *Map) argument(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return "*" + m.argument(t.Elem())
	case *types.Slice:
		return "[]" + m.argument(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), m.argument(t.Elem()))
	case *types.Map:
		return "map[" + m.argument(t.Key()) + "]" + m.argument(t.Elem())
	case *types.Named:
		if t.Obj().Pkg() == nil {
			break
		}
		text := t.Obj().Pkg().Path() + "." + m.Type(t).Name()
		if _, number := m.Local(t.Obj()); number > 0 {
			text += fmt.Sprint("·", number)
		}
		return text
	}
	return m.Type(t).String()
}
