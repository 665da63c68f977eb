package cmp

// Ordered is the types that have the operator <.
type Ordered interface {
	~string | ~float32 | ~float64 |
		~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Less reports whether x comes before y. NaN comes before all numbers.
func Less[T Ordered](x, y T) bool {
	return x < y || x != x && y == y //nolint:gocritic // only NaN differs from itself
}

// Compare returns -1 if x comes before y, +1 if it comes after, and otherwise 0.
func Compare[T Ordered](x, y T) int {
	switch {
	case Less(x, y):
		return -1
	case Less(y, x):
		return +1
	}
	return 0
}

// Or returns the first value that is not zero, or else zero.
func Or[T comparable](vals ...T) T {
	var none T
	for i := range vals {
		if vals[i] != none {
			return vals[i]
		}
	}
	return none
}
