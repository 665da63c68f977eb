package kernel

import "fmt"

// DType is the type of an array's elements. The numbers are public, through package xarray.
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

// NumDTypes is one more than the highest dtype.
const NumDTypes = Complex128 + 1

// Kind is a family of dtypes.
type Kind uint8

// The kinds, in the order in which they promote.
const (
	KindBool Kind = iota
	KindUnsigned
	KindSigned
	KindFloat
	KindComplex
)

var dtypes = [NumDTypes]struct {
	name string
	size int
	kind Kind
}{
	Bool:       {"bool", 1, KindBool},
	Int8:       {"int8", 1, KindSigned},
	Int16:      {"int16", 2, KindSigned},
	Int32:      {"int32", 4, KindSigned},
	Int64:      {"int64", 8, KindSigned},
	Uint8:      {"uint8", 1, KindUnsigned},
	Uint16:     {"uint16", 2, KindUnsigned},
	Uint32:     {"uint32", 4, KindUnsigned},
	Uint64:     {"uint64", 8, KindUnsigned},
	Float16:    {"float16", 2, KindFloat},
	BFloat16:   {"bfloat16", 2, KindFloat},
	Float32:    {"float32", 4, KindFloat},
	Float64:    {"float64", 8, KindFloat},
	Complex64:  {"complex64", 8, KindComplex},
	Complex128: {"complex128", 16, KindComplex},
}

// String returns NumPy's name for t, such as "float32".
func (t DType) String() string {
	if t >= NumDTypes {
		return fmt.Sprintf("DType(%d)", uint8(t))
	}
	return dtypes[t].name
}

// DTypeNamed is the inverse of String.
func DTypeNamed(name string) (DType, bool) {
	for t := range NumDTypes {
		if dtypes[t].name == name {
			return t, true
		}
	}
	return 0, false
}

// Size returns the bytes of one element.
func (t DType) Size() int { return dtypes[t].size }

// Kind returns t's family.
func (t DType) Kind() Kind { return dtypes[t].kind }

// IsInteger reports whether t is a signed or an unsigned integer.
func (t DType) IsInteger() bool { return t.Kind() == KindSigned || t.Kind() == KindUnsigned }

// IsHalf reports whether t is one of the 16-bit floats, which are computed as float32 and then rounded.
func (t DType) IsHalf() bool { return t == Float16 || t == BFloat16 }
