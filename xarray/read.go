package xarray

import (
	"fmt"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// element is a Go type that a dtype's values are read into.
type element interface {
	bool | int | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64 | complex64 | complex128
}

// read copies a's elements to Go as dtype t, which is T's.
func read[T element](name string, a *Array, t kernel.DType) []T {
	inner := a.inner(name)
	own := inner.DType()
	check(name, engine.CheckCast(own, t))
	check(name, engine.Do(name, func(op *engine.Op) error { return op.CheckGoMemory(int64(inner.Size() * t.Size())) }))
	check(name, inner.Await())
	return must(name, func(op *engine.Op) ([]T, error) {
		if op.Dry() {
			return []T{}, op.Stream(inner, exchange.Elements, nil, nil)
		}
		values := make([]T, inner.Size())
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*t.Size())
		if own == t {
			return values, op.Stream(inner, exchange.Elements, bytes, func(int, []byte) error { return nil })
		}
		return values, op.Stream(inner, exchange.Elements, nil, func(first int, slab []byte) error {
			count := len(slab) / own.Size()
			kernel.Convert(bytes[first*t.Size():][:count*t.Size()], t, slab, own)
			for i := 0; i < count && t.IsInteger() && own.Kind() == kernel.KindFloat; i++ {
				if _, err := engine.Convert(kernel.ScalarAt(slab, own, i), t); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// Float64s copies the elements to Go, flat in row-major order. Like all the calls that read,
// it leaves no tracked copy, and refuses to drop imaginary parts.
func (a *Array) Float64s() []float64 { return read[float64]("Float64s", a, kernel.Float64) }

// Float32s copies the elements to Go, flat in row-major order.
func (a *Array) Float32s() []float32 { return read[float32]("Float32s", a, kernel.Float32) }

// Ints copies the elements to Go, flat in row-major order. A float loses its fraction, and a Uint64
// wraps, as in a Go conversion.
//
// Unlike NumPy's astype, it refuses a float that no int can hold, such as NaN.
func (a *Array) Ints() []int { return read[int]("Ints", a, kernel.Int64) }

// Bools copies to Go whether each element is not zero, flat in row-major order.
func (a *Array) Bools() []bool { return read[bool]("Bools", a, kernel.Bool) }

// Complex128s copies the elements to Go, flat in row-major order.
func (a *Array) Complex128s() []complex128 {
	return read[complex128]("Complex128s", a, kernel.Complex128)
}

// Values copies the elements to a flat slice of the dtype's own Go type: []float32 for the 16-bit floats.
func (a *Array) Values() any {
	t := a.inner("Values").DType()
	if t.IsHalf() {
		t = kernel.Float32
	}
	return valueReaders[t](a, t)
}

var valueReaders = [kernel.NumDTypes]func(*Array, kernel.DType) any{
	Bool: values[bool], Int8: values[int8], Int16: values[int16], Int32: values[int32], Int64: values[int64],
	Uint8: values[uint8], Uint16: values[uint16], Uint32: values[uint32], Uint64: values[uint64],
	Float32: values[float32], Float64: values[float64], Complex64: values[complex64], Complex128: values[complex128],
}

func values[T element](a *Array, t kernel.DType) any { return read[T]("Values", a, t) }

func item[T element](name string, a *Array, t kernel.DType) T {
	if inner := a.inner(name); inner.Size() != 1 {
		check(name, fmt.Errorf("the array has shape %v, not one element; reduce it first, with Sum, Any or All", inner.Shape()))
	}
	return read[T](name, a, t)[0]
}

// Float returns the value of an array of one element.
func (a *Array) Float() float64 { return item[float64]("Float", a, kernel.Float64) }

// Int returns the value of an array of one element, as Ints converts it.
func (a *Array) Int() int { return item[int]("Int", a, kernel.Int64) }

// Bool reports whether the value of an array of one element is not zero.
func (a *Array) Bool() bool { return item[bool]("Bool", a, kernel.Bool) }

// At returns the element at one index for each axis.
func (a *Array) At(index ...int) float64 {
	inner := a.inner("At")
	if len(index) != inner.NDim() {
		check("At", fmt.Errorf("the index %v does not have one number for each axis of shape %v", index, inner.Shape()))
	}
	items := make([]plan.Item, len(index))
	for axis, i := range index {
		items[axis] = plan.Item{Kind: plan.Pick, Start: i}
	}
	element, err := inner.Index(items...)
	check("At", err)
	return item[float64]("At", (*Array)(element), kernel.Float64)
}
