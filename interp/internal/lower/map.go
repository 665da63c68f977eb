package lower

import (
	"reflect"

	"golang.org/x/tools/go/ssa"
)

// makeMap ignores the size hint, as Go allows.
func (f *function) makeMap(i *ssa.MakeMap) {
	t := f.types.Type(i.Type())
	f.compute(i, func([]reflect.Value) reflect.Value { return reflect.MakeMap(t) })
}

func (f *function) lookup(i *ssa.Lookup) {
	f.mark()
	results := f.results(i)
	out := typesOf(results)
	f.helper(results, func(in []reflect.Value) []reflect.Value {
		found := in[0].MapIndex(in[1])
		return withOK(out, found, found.IsValid())
	}, f.value(i.X), f.value(i.Index))
}

func (f *function) mapUpdate(i *ssa.MapUpdate) {
	f.mark()
	f.perform(func(in []reflect.Value) { in[0].SetMapIndex(in[1], in[2]) }, f.values(i.Map, i.Key, i.Value)...)
}
