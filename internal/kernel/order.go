package kernel

import "unsafe"

// Order maps elements to unsigned keys that rise in the order of NumPy's sort. Zeros of either sign
// share a key, and so do NaNs, which come last. Complex numbers go by their real and then their
// imaginary parts; after them come those with a NaN in the imaginary part, in the real part, and in both.
type Order struct {
	Type DType
	// Sign is the sign bit of an element or of its parts, if it has one. Infinity is zero but for floats.
	Sign, Infinity uint64
	Flip           uint64 // all ones for a falling order
}

var infinities = [NumDTypes]uint64{Float16: 0x7c00, BFloat16: 0x7f80, Float32: 0x7f8 << 20, Float64: 0x7ff << 52}

// OrderOf returns the rising or the falling order of a dtype.
func OrderOf(t DType, falling bool) Order {
	o := Order{Type: t, Infinity: infinities[t.Component()]}
	if t.Kind() >= KindSigned {
		o.Sign = 1 << (8*t.Component().Size() - 1)
	}
	if falling {
		o.Flip = ^o.Flip
	}
	return o
}

// Words returns the number of 64-bit words in a key.
func (o Order) Words() int { return (o.Type.Size() + 7) / 8 }

// Key returns the key of element i of data, the most significant word first.
func (o Order) Key(data []byte, i int) (key [2]uint64) {
	for word := range o.Words() {
		o.Keys(key[word:word+1], data[i*o.Type.Size():], word)
	}
	return key
}

// Keys fills keys, which is not empty, with one word of the key of each of the first elements of data.
func (o Order) Keys(keys []uint64, data []byte, word int) {
	switch {
	case o.Type == Complex128:
		for i, parts := range leading[[2]uint64](data, len(keys)) {
			keys[i] = o.pair(parts[0], parts[1])[word] ^ o.Flip
		}
	case o.Type == Complex64:
		for i, parts := range leading[[2]uint32](data, len(keys)) {
			pair := o.pair(uint64(parts[0]), uint64(parts[1]))
			keys[i] = (pair[0]<<32 | pair[1]) ^ o.Flip
		}
	case o.Type.Size() == 1:
		realKeys[uint8](o, keys, data)
	case o.Type.Size() == 2:
		realKeys[uint16](o, keys, data)
	case o.Type.Size() == 4:
		realKeys[uint32](o, keys, data)
	default:
		realKeys[uint64](o, keys, data)
	}
}

func leading[T any](data []byte, n int) []T {
	data = data[:n*int(unsafe.Sizeof(*new(T)))]
	return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), n)
}

func realKeys[T uint8 | uint16 | uint32 | uint64](o Order, keys []uint64, data []byte) {
	if o.Infinity == 0 {
		for i, bits := range leading[T](data, len(keys)) {
			keys[i] = uint64(bits) ^ o.Sign ^ o.Flip
		}
		return
	}
	for i, bits := range leading[T](data, len(keys)) {
		keys[i] = o.float(uint64(bits)) ^ o.Flip
	}
}

// float does not branch on the sign, which random data would mispredict.
func (o Order) float(bits uint64) uint64 {
	magnitude := bits &^ o.Sign
	if magnitude > o.Infinity {
		return o.nan()
	}
	negative := uint64(int64(magnitude-bits) >> 63)
	return o.Sign + (magnitude ^ negative) - negative
}

func (o Order) nan() uint64 { return o.Sign + o.Infinity + 1 }

func (o Order) pair(realBits, imagBits uint64) [2]uint64 {
	re, im := o.float(realBits), o.float(imagBits)
	switch {
	case re == o.nan():
		return [2]uint64{o.nan() + 1, im}
	case im == o.nan():
		return [2]uint64{o.nan(), re}
	}
	return [2]uint64{re, im}
}
