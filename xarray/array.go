package xarray

import (
	"errors"

	"github.com/xrepl-go/xrepl/internal/engine"
)

// Array is a distributed array, or a view of one. It is safe for use by several goroutines;
// each operation is atomic.
type Array engine.Array

// inner returns the engine's array. If a is nil, it panics in the name of an operation.
func (a *Array) inner(name string) *engine.Array {
	check(name, (*engine.Array)(a).Check())
	return (*engine.Array)(a)
}

// Shape returns the length of each axis.
func (a *Array) Shape() []int { return a.inner("Shape").Shape() }

// NDim returns the number of axes.
func (a *Array) NDim() int { return a.inner("NDim").NDim() }

// Size returns the number of elements.
func (a *Array) Size() int { return a.inner("Size").Size() }

// Len returns the length of axis 0.
func (a *Array) Len() int {
	shape := a.inner("Len").Shape()
	if len(shape) == 0 {
		check("Len", errors.New("the array has no axes"))
	}
	return shape[0]
}

// DType returns the type of the elements.
func (a *Array) DType() DType { return DType(a.inner("DType").DType()) }

// Bytes returns the bytes of the elements, each counted once.
func (a *Array) Bytes() int64 { return a.inner("Bytes").Bytes() }

// Eval computes a if it is Pending, and returns it. Laziness never changes a value: an operation sees
// its operands as they were when it was called.
func (a *Array) Eval() *Array {
	check("Eval", a.inner("Eval").Eval())
	return a
}
