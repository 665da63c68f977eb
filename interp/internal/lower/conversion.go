package lower

import (
	"reflect"

	"golang.org/x/tools/go/ssa"
)

func (f *function) convert(result, operand ssa.Value) {
	from, to := f.types.Type(operand.Type()), f.types.Type(result.Type())
	convert := func(v reflect.Value) reflect.Value { return reinterpret(v, to) }
	switch {
	case to.Kind() == reflect.Interface:
		f.toInterface(result, operand)
		return
	case to.Kind() == reflect.Float32 && from.Size() == 8 && from.Kind() != reflect.Float64:
		convert = func(v reflect.Value) reflect.Value { return toFloat32(v).Convert(to) }
	case isBasic(from) && isBasic(to):
		f.assign(f.value(result), "%s(%s)", f.typeName(to), f.value(operand))
		return
	case from.Kind() == reflect.String:
		convert = func(v reflect.Value) reflect.Value { return reinterpret(v.Convert(textSlice(to)), to) }
	case to.Kind() == reflect.String:
		convert = func(v reflect.Value) reflect.Value { return reinterpret(v, textSlice(from)).Convert(to) }
	}
	f.compute(result, func(in []reflect.Value) reflect.Value { return convert(in[0]) }, f.value(operand))
}

// toFloat32 rounds an integer once, where reflect goes through float64.
func toFloat32(v reflect.Value) reflect.Value {
	if v.CanInt() {
		return reflect.ValueOf(float32(v.Int()))
	}
	return reflect.ValueOf(float32(v.Uint()))
}

// textSlice returns []byte or []rune, since reflect converts no slice of a named element to a string.
func textSlice(t reflect.Type) reflect.Type {
	if t.Elem().Kind() == reflect.Uint8 {
		return reflect.TypeFor[[]byte]()
	}
	return reflect.TypeFor[[]rune]()
}

// reinterpret returns a copy of v as another type that lies in memory in the same way.
func reinterpret(v reflect.Value, t reflect.Type) reflect.Value {
	copied := reflect.New(v.Type())
	copied.Elem().Set(v)
	return reflect.NewAt(t, copied.UnsafePointer()).Elem()
}
