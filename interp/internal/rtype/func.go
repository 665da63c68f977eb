package rtype

import (
	"reflect"
	"unsafe"
)

// madeFunc repeats the closure that reflect.MakeFunc returns.
type madeFunc struct {
	code             uintptr
	stack            unsafe.Pointer
	argumentBytes    uintptr
	pointerRegisters [2]byte
	signature        *header
	body             func([]reflect.Value) []reflect.Value
}

// Body returns what was given to reflect.MakeFunc to make the function. Calling that saves turning
// values into machine arguments and back, which takes longer than a small interpreted function.
func Body(function reflect.Value) func([]reflect.Value) []reflect.Value {
	value := function.Interface()
	return (*madeFunc)((*words)(unsafe.Pointer(&value)).data).body
}
