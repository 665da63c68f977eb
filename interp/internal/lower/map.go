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

// plainMap reports whether yaegi can index the map: no key can fail to hash, and no array can be kept.
func (f *function) plainMap(m ssa.Value) bool {
	return isBasic(f.types.Type(m.Type()).Key()) && !f.retains(m)
}

func (f *function) lookup(i *ssa.Lookup) {
	if f.plainMap(i.X) && !i.CommaOk {
		f.assign(f.value(i), "%s[%s]", f.variable(i.X), f.variable(i.Index))
		return
	}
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
	if f.plainMap(i.Map) {
		f.emit("%s[%s] = %s", f.variable(i.Map), f.variable(i.Key), f.variable(i.Value))
		return
	}
	f.perform(func(in []reflect.Value) { in[0].SetMapIndex(in[1], in[2]) }, f.values(i.Map, i.Key, i.Value)...)
}
