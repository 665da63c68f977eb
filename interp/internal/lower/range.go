package lower

import (
	"go/types"
	"reflect"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/tools/go/ssa"
)

// An iterator walks a map or a string. go/ssa has made plain loops and calls of all other ranges.
type iterator struct {
	entries *reflect.MapIter
	text    string
	offset  int
}

func (f *function) startRange(i *ssa.Range) {
	f.compute(i, func(in []reflect.Value) reflect.Value {
		it := new(iterator)
		if in[0].Kind() == reflect.Map {
			it.entries = in[0].MapRange()
		} else {
			it.text = in[0].String()
		}
		return reflect.ValueOf(unsafe.Pointer(it))
	}, f.value(i.X))
}

func (it *iterator) next() (key, value reflect.Value, ok bool) {
	if it.entries != nil {
		if !it.entries.Next() {
			return key, value, false
		}
		return it.entries.Key(), it.entries.Value(), true
	}
	r, size := utf8.DecodeRuneInString(it.text[it.offset:])
	it.offset += size
	return reflect.ValueOf(it.offset - size), reflect.ValueOf(r), size > 0
}

func (f *function) next(i *ssa.Next) {
	results := f.results(i)
	out := typesOf(results)
	wanted := func(n int) bool { return i.Type().(*types.Tuple).At(n).Type() != types.Typ[types.Invalid] }
	wantsKey, wantsValue := wanted(1), wanted(2)
	f.helper(results, func(in []reflect.Value) []reflect.Value {
		key, value, ok := (*iterator)(in[0].UnsafePointer()).next()
		if !ok || !wantsKey {
			key = reflect.Zero(out[1])
		}
		if !ok || !wantsValue {
			value = reflect.Zero(out[2])
		}
		return values(reflect.ValueOf(ok), key, value)
	}, f.value(i.Iter))
}
