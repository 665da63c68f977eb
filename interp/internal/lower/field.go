package lower

import (
	"fmt"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"
)

func (f *function) field(i *ssa.Field) {
	x := f.variable(i.X)
	f.assign(f.value(i), "%s", f.fieldOf(x.text, "&"+x.text, x.typ.Field(i.Field)))
}

func (f *function) fieldAddress(i *ssa.FieldAddr) {
	field := f.types.Type(i.X.Type()).Elem().Field(i.Field)
	if f.retains(i) {
		f.markIfNil(i.X)
		f.compute(i, func(in []reflect.Value) reflect.Value {
			return reflect.NewAt(field.Type, unsafe.Add(pointee(in[0]).Addr().UnsafePointer(), field.Offset))
		}, f.pointer(i.X))
		return
	}
	address := "&" + f.place(i.X)
	if _, folded := f.places[i.X]; !folded && !field.IsExported() {
		address = f.variable(i.X).text
	}
	f.setPlace(i, f.fieldOf(f.place(i.X), address, field))
}

// pointer returns an address as a value, even if it was folded.
func (f *function) pointer(address ssa.Value) operand {
	if place, folded := f.places[address]; folded {
		return operand{"&" + place, f.types.Type(address.Type())}
	}
	return f.value(address)
}

// fieldOf returns a field of the struct at a place. reflect hands out no unexported field, so that is
// reached through a struct with an exported one at the same offset.
func (f *function) fieldOf(place, address string, field reflect.StructField) string {
	if field.IsExported() {
		return place + "." + field.Name
	}
	view := reflect.StructOf([]reflect.StructField{
		{Name: "Before", Type: reflect.ArrayOf(int(field.Offset), reflect.TypeFor[byte]())},
		{Name: "Field", Type: field.Type},
	})
	return fmt.Sprintf("%s(%s(%s)).Field", f.typeName(reflect.PointerTo(view)), f.typeName(pointerType), address)
}
