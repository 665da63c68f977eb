package rtype

import (
	"reflect"
	"unsafe"
)

// value repeats reflect.Value.
type value struct {
	typ     *header
	address unsafe.Pointer // if the value is addressable
	_       uintptr
}

//go:linkname newObject reflect.unsafe_New
func newObject(*header) unsafe.Pointer

//go:linkname moveObject reflect.typedmemmove
func moveObject(t *header, to, from unsafe.Pointer)

// New is reflect.New without the search for the pointer type, which takes a lock.
func New(t reflect.Type) unsafe.Pointer { return newObject(headerOf(t)) }

// Address returns where an addressable value lies.
func Address(variable *reflect.Value) unsafe.Pointer {
	return (*value)(unsafe.Pointer(variable)).address
}

// Renew makes an addressable value refer to a new variable of its type.
func Renew(variable *reflect.Value) {
	v := (*value)(unsafe.Pointer(variable))
	v.address = newObject(v.typ)
}

// Snapshot returns a copy of an addressable value.
func Snapshot(variable reflect.Value) reflect.Value {
	from := Address(&variable)
	Renew(&variable)
	moveObject((*value)(unsafe.Pointer(&variable)).typ, Address(&variable), from)
	return variable
}

// HasPointers reports whether a value of the type can keep memory alive.
func HasPointers(t reflect.Type) bool { return headerOf(t).pointerBytes > 0 }

// A Mover copies a value of one type.
type Mover func(to, from unsafe.Pointer)

// MoverOf returns the quickest mover for a type.
func MoverOf(t reflect.Type) Mover {
	switch t.Kind() {
	case reflect.Bool, reflect.Int8, reflect.Uint8:
		return move[uint8]
	case reflect.Int32, reflect.Uint32, reflect.Float32:
		return move[uint32]
	case reflect.Int, reflect.Uint, reflect.Int64, reflect.Uint64, reflect.Float64:
		return move[uint64]
	case reflect.Pointer, reflect.Map, reflect.Chan, reflect.Func:
		return move[unsafe.Pointer]
	case reflect.String:
		return move[string]
	case reflect.Slice:
		return move[[]byte]
	}
	h := headerOf(t)
	return func(to, from unsafe.Pointer) { moveObject(h, to, from) }
}

func move[T any](to, from unsafe.Pointer) { *(*T)(to) = *(*T)(from) }
