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

var madeCode = reflect.MakeFunc(reflect.TypeFor[func()](), nil).Pointer()

// Identity tells func values apart, as Pointer does not: it differs between two closures of the same code.
func Identity(f reflect.Value) unsafe.Pointer {
	variable := reflect.New(f.Type())
	variable.Elem().Set(f)
	return *(*unsafe.Pointer)(variable.UnsafePointer())
}

// Body returns what was given to reflect.MakeFunc to make the function in a variable, or else nil.
// Calling that saves turning values into machine arguments and back, which takes longer than a
// small interpreted function.
func Body(variable unsafe.Pointer) func([]reflect.Value) []reflect.Value {
	closure := *(*unsafe.Pointer)(variable)
	if closure == nil || *(*uintptr)(closure) != madeCode {
		return nil
	}
	return (*madeFunc)(closure).body
}
