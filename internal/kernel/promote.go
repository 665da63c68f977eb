package kernel

import (
	"cmp"
	"slices"
)

// Promote returns the dtype in which two arrays meet, by NumPy 2's table.
// BFloat16 promotes as Float16 would, except that the two together give Float32.
func Promote(a, b DType) DType {
	if a.Kind() > b.Kind() {
		a, b = b, a
	}
	switch {
	case a == b || a == Bool:
		return b
	case a.IsHalf() && b.IsHalf():
		return Float32
	case a.Kind() == b.Kind():
		return max(a, b)
	case b.Kind() == KindComplex:
		return complexOf(Promote(a, b.Component()))
	case b.Kind() == KindFloat:
		return wider(b, floatOf(a))
	case a == Uint64:
		return Float64
	default:
		return max(b, a-Uint8+Int16)
	}
}

// PromoteAll returns the dtype in which one or more arrays meet. Promotion is not associative, and NumPy's
// starts from the highest kind.
func PromoteAll(types []DType) DType {
	t := slices.MaxFunc(types, func(a, b DType) int { return cmp.Compare(a.Kind(), b.Kind()) })
	for _, other := range types {
		t = Promote(t, other)
	}
	return t
}

// Weak returns the dtype in which an array meets a Go number of that kind, as in NumPy's NEP 50.
func Weak(array DType, number Kind) DType {
	switch {
	case number <= array.Kind(), number == KindSigned && array.IsInteger():
		return array
	case number <= KindSigned:
		return Int64
	case number == KindFloat:
		return Float64
	case array.Kind() == KindFloat:
		return complexOf(array)
	default:
		return Complex128
	}
}

// Component returns the dtype of a complex dtype's parts, and any other dtype itself.
func (t DType) Component() DType {
	if t.Kind() == KindComplex {
		return t - Complex64 + Float32
	}
	return t
}

// complexOf returns the smallest complex dtype that holds the float t.
func complexOf(t DType) DType {
	if t == Float64 {
		return Complex128
	}
	return Complex64
}

// floatOf returns the smallest float to which NumPy casts the bool or integer t safely.
func floatOf(t DType) DType {
	switch t.Size() {
	case 1:
		return Float16
	case 2:
		return Float32
	default:
		return Float64
	}
}

// wider returns b if it is wider than a, and else a.
func wider(a, b DType) DType {
	if b.Size() > a.Size() {
		return b
	}
	return a
}
