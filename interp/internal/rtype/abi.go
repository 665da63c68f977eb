package rtype

import (
	"encoding/binary"
	"go/token"
	"reflect"
	"runtime"
	"unsafe"
)

// The structs in this file repeat those of the runtime's internal/abi.

type header struct {
	size, pointerBytes      uintptr
	hash                    uint32
	flags                   uint8
	align, fieldAlign, kind uint8
	equal                   func(a, b unsafe.Pointer) bool
	gcData                  *byte
	text, pointerTo         offset
}

const (
	flagUncommon  = 1 << 0
	flagExtraStar = 1 << 1
	flagNamed     = 1 << 2
	flagDirect    = 1 << 5 // an interface holds the value itself, not its address
)

// An offset is the runtime's handle for a name, a type or code.
type offset int32

type uncommon struct {
	pkgPath         offset
	count, exported uint16
	methodsAt, _    uint32
}

func (u *uncommon) firstMethod() *method {
	return (*method)(unsafe.Add(unsafe.Pointer(u), u.methodsAt))
}

func (u *uncommon) methods() []method { return unsafe.Slice(u.firstMethod(), u.count) }

type method struct{ name, signature, viaInterface, direct offset }

type elemType struct { // a pointer or a slice
	header
	elem *header
}

//nolint:unused // only its size is used
type arrayType struct {
	header
	elem, slice *header
	length      uintptr
}

//nolint:unused // only its size is used
type chanType struct {
	header
	elem      *header
	direction int
}

// funcType's parameter and result types follow its uncommon part.
//
//nolint:unused // only its size is used
type funcType struct {
	header
	in, out uint16
}

//nolint:unused // only its size is used
type mapType struct {
	header
	key, elem, group                *header
	hasher                          func(unsafe.Pointer, uintptr) uintptr
	groupSize, slotSize, elemOffset uintptr
	mapFlags                        uint32
}

type interfaceType struct {
	header
	pkgPath *byte
	methods []interfaceMethod
}

type interfaceMethod struct{ name, signature offset }

type structType struct {
	header
	pkgPath *byte
	fields  []structField
}

type structField struct {
	name   *byte
	typ    *header
	offset uintptr
}

// descriptorSize is the size of what precedes the uncommon part of a type.
func descriptorSize(kind reflect.Kind) uintptr {
	switch kind {
	case reflect.Pointer, reflect.Slice:
		return unsafe.Sizeof(elemType{})
	case reflect.Array:
		return unsafe.Sizeof(arrayType{})
	case reflect.Chan:
		return unsafe.Sizeof(chanType{})
	case reflect.Func:
		return unsafe.Sizeof(funcType{})
	case reflect.Map:
		return unsafe.Sizeof(mapType{})
	case reflect.Interface:
		return unsafe.Sizeof(interfaceType{})
	case reflect.Struct:
		return unsafe.Sizeof(structType{})
	}
	return unsafe.Sizeof(header{})
}

//go:linkname register reflect.addReflectOff
func register(unsafe.Pointer) offset

// words is an interface value taken apart.
type words struct{ typ, data unsafe.Pointer }

func headerOf(t reflect.Type) *header { return (*header)((*words)(unsafe.Pointer(&t)).data) }

func (h *header) reflected() reflect.Type {
	var value any
	(*words)(unsafe.Pointer(&value)).typ = unsafe.Pointer(h)
	return reflect.TypeOf(value)
}

func (h *header) uncommon() *uncommon {
	return (*uncommon)(unsafe.Add(unsafe.Pointer(h), descriptorSize(reflect.Kind(h.kind))))
}

func typeOffset(t reflect.Type) offset { return register(unsafe.Pointer(headerOf(t))) }

func textOffset(text string) offset { return register(unsafe.Pointer(encodeName(text, "", 0))) }

func nameOffset(name string) offset { return register(unsafe.Pointer(identifier(name, "", false))) }

func identifier(name, tag string, embedded bool) *byte {
	const exportedBit, embeddedBit = 1 << 0, 1 << 3
	var bits byte
	if token.IsExported(name) {
		bits |= exportedBit
	}
	if embedded {
		bits |= embeddedBit
	}
	return encodeName(name, tag, bits)
}

func encodeName(name, tag string, bits byte) *byte {
	const taggedBit = 1 << 1
	encoded := append(binary.AppendUvarint([]byte{bits}, uint64(len(name))), name...)
	if tag != "" {
		encoded[0] |= taggedBit
		encoded = append(binary.AppendUvarint(encoded, uint64(len(tag))), tag...)
	}
	encoded = append(encoded, 0) // reflect takes the address past an empty name
	return &encoded[0]
}

// assertionError repeats runtime.TypeAssertionError.
type assertionError struct {
	static, dynamic, wanted *header
	missingMethod           string
}

// AssertionError returns the error of a failed type assertion. The first two types may be nil.
func AssertionError(static, dynamic, wanted reflect.Type, missingMethod string) *runtime.TypeAssertionError {
	return (*runtime.TypeAssertionError)(unsafe.Pointer(&assertionError{headerOf(static), headerOf(dynamic), headerOf(wanted), missingMethod}))
}
