package dynlib

import (
	"bytes"
	"fmt"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Library is a loaded library. It stays loaded for ever.
type Library struct{ handle uintptr }

// Function is a C function whose arguments are integers or pointers, and whose result is an int.
type Function struct {
	Name    string
	address uintptr
}

// Call calls f. Convert a pointer to uintptr in the argument list itself, which keeps its target in place.
//
//go:uintptrescapes
func (f *Function) Call(args ...uintptr) int {
	result, _, _ := purego.SyscallN(f.address, args...)
	return int(int32(result))
}

// Text calls an f whose result is a C string, or null.
func (f *Function) Text(args ...uintptr) string {
	result, _, _ := purego.SyscallN(f.address, args...)
	var text []byte
	for at := *(**byte)(unsafe.Pointer(&result)); at != nil && *at != 0; at = (*byte)(unsafe.Add(unsafe.Pointer(at), 1)) {
		text = append(text, *at)
	}
	return string(text)
}

// Bind looks up each name, and fills in the function that it maps to.
func (l Library) Bind(functions map[string]*Function) error {
	for name, f := range functions {
		address, err := l.symbol(name)
		if err != nil {
			return fmt.Errorf("it lacks %s: %w", name, err)
		}
		*f = Function{name, address}
	}
	return nil
}

// Address returns where a variable or a function lies, or zero if the library lacks it.
func (l Library) Address(name string) uintptr {
	address, _ := l.symbol(name)
	return address
}

// String returns the C string at the start of a buffer.
func String(buffer []byte) string {
	text, _, _ := bytes.Cut(buffer, []byte{0})
	return string(text)
}
