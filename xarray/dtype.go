package xarray

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// DType is the type of an array's elements.
//
// The 16-bit floats round after every operation, fused or not; their sums accumulate in a wider type.
//
// Unlike NumPy, it has BFloat16, which promotes as Float16 would, except that the two together give Float32.
type DType uint8

// The dtypes.
const (
	Bool DType = iota
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float16
	BFloat16
	Float32
	Float64
	Complex64
	Complex128
)

// String returns NumPy's name for t, such as "float32".
func (t DType) String() string { return kernel.DType(t).String() }

// Size returns the bytes of one element.
func (t DType) Size() int { return t.checked("Size").Size() }

func (t DType) checked(name string) kernel.DType {
	if t > Complex128 {
		check(name, fmt.Errorf("%v is not a dtype", t))
	}
	return kernel.DType(t)
}
