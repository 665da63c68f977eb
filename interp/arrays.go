package interp

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/snapshot"
	"github.com/xrepl-go/xrepl/interp/internal/notation"
	"github.com/xrepl-go/xrepl/xarray"
)

// A namedArray is a variable that holds an array.
type namedArray struct {
	variable types.Object
	array    *engine.Array
}

// arrayIn returns the array in a value of any type, or nil.
func arrayIn(value reflect.Value) *engine.Array {
	if array, _ := reflect.TypeAssert[*xarray.Array](value); (*engine.Array)(array).Check() == nil {
		return (*engine.Array)(array)
	}
	return nil
}

// stateOf returns a snapshot without values. That reads no device, and so cannot fail.
func stateOf(array *engine.Array) snapshot.Array {
	shot, _ := array.Snapshot(0)
	return shot
}

func namesArray(object types.Object) bool {
	_, variable := object.(*types.Var)
	return variable && notation.IsArray(object.Type()) && !isOutput(object.Name())
}

// noteArrays keeps the cost of a cell from growing with the session's other names.
func (s *Session) noteArrays(bound map[string]types.Object) {
	for name, object := range bound {
		if delete(s.arrayNames, name); namesArray(object) {
			s.arrayNames[name] = object
		}
	}
}

// arrays returns the session's named arrays in the order of their declarations, as they will be once
// the fresh names are bound. Outputs are left out.
func (s *Session) arrays(fresh map[string]types.Object) []namedArray {
	var list []namedArray
	add := func(object types.Object) {
		if namesArray(object) {
			if array := arrayIn(s.linker.Value(object)); array != nil {
				list = append(list, namedArray{object, array})
			}
		}
	}
	for name, object := range s.arrayNames {
		if fresh[name] == nil {
			add(object)
		}
	}
	for _, object := range fresh {
		add(object)
	}
	slices.SortFunc(list, func(a, b namedArray) int { return cmp.Compare(a.variable.Pos(), b.variable.Pos()) })
	return list
}
