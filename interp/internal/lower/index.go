package lower

import (
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// index reads from a string or from an array value.
func (f *function) index(i *ssa.Index) {
	if x := f.value(i.X); x.typ.Kind() == reflect.String {
		f.read(f.value(i), f.element(x, 1, i.Index))
	} else {
		f.read(f.value(i), f.arrayElement(inside(x), x.typ, i.Index))
	}
}

func (f *function) indexAddress(i *ssa.IndexAddr) {
	if t := f.types.Type(i.X.Type()); t.Kind() == reflect.Pointer {
		f.setPlace(i, f.arrayElement(f.place(i.X), t.Elem(), i.Index))
	} else {
		f.setPlace(i, f.element(f.value(i.X), t.Elem().Size(), i.Index))
	}
}

// element returns a place in a slice or a string.
func (f *function) element(x operand, size uintptr, v ssa.Value) place {
	index, unsigned := f.asInt(v), isUnsigned(f.value(v).typ)
	return place{[]operand{x, index}, func(slot slotOf) locator {
		in, at := slot(x), slot(index)
		return func(frame *run.Frame) unsafe.Pointer {
			n, s := *(*int)(frame.Address(at)), *(*string)(frame.Address(in)) // a slice starts as a string does
			if uint(n) >= uint(len(s)) {
				panic(outOfRange(n, len(s), unsigned))
			}
			return unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), uintptr(n)*size)
		}
	}}
}

func (f *function) arrayElement(array place, t reflect.Type, v ssa.Value) place {
	length, size := t.Len(), t.Elem().Size()
	if c, ok := v.(*ssa.Const); ok && c.Int64() >= 0 && c.Int64() < int64(length) {
		return array.plus(uintptr(c.Int64()) * size)
	}
	index, unsigned := f.asInt(v), isUnsigned(f.value(v).typ)
	return place{append(slices.Clip(array.uses), index), func(slot slotOf) locator {
		locate, at := array.build(slot), slot(index)
		return func(frame *run.Frame) unsafe.Pointer {
			start, n := locate(frame), *(*int)(frame.Address(at))
			if uint(n) >= uint(length) {
				panic(outOfRange(n, length, unsigned))
			}
			return unsafe.Add(start, uintptr(n)*size)
		}
	}}
}

// asInt returns a value of any integer type as an int. One too large for that turns negative.
func (f *function) asInt(v ssa.Value) operand {
	given := f.value(v)
	if given.typ.Size() == intType.Size() {
		return given
	}
	index := f.newRegister(intType)
	f.assign(index, "%s(%s)", f.typeName(intType), given)
	return index
}

func isUnsigned(t reflect.Type) bool { return reflect.Zero(t).CanUint() }

func outOfRange(index, length int, unsigned bool) run.Fault {
	if index < 0 && !unsigned {
		return run.Faultf("index out of range [%d]", index)
	}
	return run.Faultf("index out of range [%d] with length %d", uint(index), length)
}
