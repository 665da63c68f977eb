package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/notation"
)

// An array that a frame keeps holds device memory. So in a function that has arrays, a register is
// cleared when it is dead, and a map that may hold one is reached through helpers: yaegi keeps each
// intermediate value until the same expression runs again.

func callsCollector(info *types.Info) bool {
	for _, object := range info.Uses {
		if function, ok := object.(*types.Func); ok && function.Name() == "GC" && function.FullName() == "runtime.GC" {
			return true
		}
	}
	return false
}

func mentionsArrays(source *ssa.Function) bool {
	seen := map[types.Type]bool{}
	for _, b := range source.Blocks {
		for _, instruction := range b.Instrs {
			for _, operand := range instruction.Operands(nil) {
				if *operand != nil && reaches((*operand).Type(), false, seen) {
					return true
				}
			}
		}
	}
	return false
}

// reaches reports whether a value of the type can lead to an array; if hidden, also through an
// interface or a function.
func reaches(t types.Type, hidden bool, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	if notation.IsArray(t) {
		return true
	}
	var parts []types.Type
	switch t := t.Underlying().(type) {
	case *types.Interface:
		return hidden
	case *types.Signature:
		return hidden || reaches(t.Results(), hidden, seen)
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Map:
		parts = append(parts, t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		parts = append(parts, t.Elem())
	}
	return slices.ContainsFunc(parts, func(part types.Type) bool { return reaches(part, hidden, seen) })
}
