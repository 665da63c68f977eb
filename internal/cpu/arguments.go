package cpu

import (
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// arguments finds the buffers of a routine, and keeps the first error.
type arguments struct {
	memory *memory
	err    error
}

// bytes returns the first n bytes of a buffer, or nil after an error.
func (a *arguments) bytes(b device.Buffer, n int) (data []byte) {
	if a.err == nil {
		data, a.err = a.memory.span(device.Span{Buffer: b, Bytes: int64(n)})
	}
	return data
}

// typed returns n elements of dtype t from number first on, or nil after an error. T need not have t's size.
func typed[T any](a *arguments, b device.Buffer, t kernel.DType, first, n int) []T {
	data := a.bytes(b, (first+n)*t.Size())
	if data == nil {
		return nil
	}
	return numbersIn[T](data[first*t.Size():])
}

// numbersIn returns the same memory as values of another type.
func numbersIn[T any](data []byte) []T {
	var element T
	return elements[T](start(data), len(data)/int(unsafe.Sizeof(element)))
}
