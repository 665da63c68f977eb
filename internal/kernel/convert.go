package kernel

import (
	"math"
	"unsafe"
)

// Loop computes n dense elements at dst from those at x, y and z; it ignores operands that it does not have.
// dst may be the very elements of an operand of the same size.
type Loop func(n int, dst, x, y, z unsafe.Pointer)

// Convert casts all the elements of src into dst, as NumPy's astype does.
//
// Integers wrap. Floats round once, to nearest even. A complex number gives its real part, except to Bool.
// A float becomes an integer as on x86-64, on every device: it is truncated to an int32 (for Int32 and
// narrower dtypes) or an int64, NaN and what does not fit become that type's least value, and the result
// wraps. For Uint64, values from 2^63 are exact, and from 2^64 zero.
func Convert(dst []byte, to DType, src []byte, from DType) {
	if n := len(src) / from.Size(); n > 0 {
		dst = dst[: n*to.Size() : len(dst)]
		Converter(to, from)(n, unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0]), nil, nil)
	}
}

// Converter returns the loop of Convert.
func Converter(to, from DType) Loop { return converters[from][to] }

type (
	integer interface {
		int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
	}
	float  interface{ float32 | float64 }
	number interface{ integer | float }

	// loopsTo holds the conversions from one dtype.
	loopsTo [NumDTypes]Loop
)

var converters = makeConverters()

func makeConverters() (from [NumDTypes]loopsTo) {
	from = [NumDTypes]loopsTo{
		Int8: fromInteger[int8](), Int16: fromInteger[int16](), Int32: fromInteger[int32](), Int64: fromInteger[int64](),
		Uint8: fromInteger[uint8](), Uint16: fromInteger[uint16](), Uint32: fromInteger[uint32](), Uint64: fromInteger[uint64](),
		Float32: fromFloat[float32](), Float64: fromFloat[float64](),
	}
	from[Bool] = through(isNonzero[uint8], Bool, Uint8, &from[Uint8])
	from[Float16] = through(widenFloat16, Float16, Float32, &from[Float32])
	from[BFloat16] = through(widenBFloat16, BFloat16, Float32, &from[Float32])
	from[Complex64] = through(realParts[float32], Complex64, Float32, &from[Float32])
	from[Complex128] = through(realParts[float64], Complex128, Float64, &from[Float64])
	from[Complex64][Bool] = each(func(z complex64) bool { return z != 0 })
	from[Complex128][Bool] = each(func(z complex128) bool { return z != 0 })
	from[Complex64][Complex128] = byParts(from[Float32][Float64])
	from[Complex128][Complex64] = byParts(from[Float64][Float32])
	for t := range NumDTypes {
		from[t][t] = func(n int, dst, x, _, _ unsafe.Pointer) {
			copy(elements[byte](dst, n*t.Size()), elements[byte](x, n*t.Size()))
		}
	}
	return from
}

func fromInteger[S integer]() loopsTo {
	return loopsTo{
		Bool: isNonzero[S],
		Int8: convert[int8, S], Int16: convert[int16, S], Int32: convert[int32, S], Int64: convert[int64, S],
		Uint8: convert[uint8, S], Uint16: convert[uint16, S], Uint32: convert[uint32, S], Uint64: convert[uint64, S],
		Float16:  each(func(v S) uint16 { return toFloat16(integerToOdd(v)) }),
		BFloat16: each(func(v S) uint16 { return toBFloat16(integerToOdd(v)) }),
		Float32:  convert[float32, S], Float64: convert[float64, S],
		Complex64: toComplex[float32, S], Complex128: toComplex[float64, S],
	}
}

func fromFloat[S float]() loopsTo {
	return loopsTo{
		Bool: isNonzero[S],
		Int8: truncate32[int8, S], Int16: truncate32[int16, S], Int32: truncate32[int32, S], Int64: truncate64[int64, S],
		Uint8: truncate32[uint8, S], Uint16: truncate32[uint16, S], Uint32: truncate64[uint32, S], Uint64: each(toUint64[S]),
		Float16:  each(func(v S) uint16 { return toFloat16(floatToOdd(float64(v))) }),
		BFloat16: each(func(v S) uint16 { return toBFloat16(floatToOdd(float64(v))) }),
		Float32:  convert[float32, S], Float64: convert[float64, S],
		Complex64: toComplex[float32, S], Complex128: toComplex[float64, S],
	}
}

// through makes the conversions from a dtype whose values first turns, exactly, into those of another.
func through(first Loop, from, middle DType, second *loopsTo) (loops loopsTo) {
	const chunk = 64
	for to := range NumDTypes {
		then := second[to]
		loops[to] = func(n int, dst, x, _, _ unsafe.Pointer) {
			buffer := unsafe.Pointer(&make([]uint64, min(n, chunk))[0])
			for i := 0; i < n; i += chunk {
				first(min(chunk, n-i), buffer, unsafe.Add(x, i*from.Size()), nil, nil)
				then(min(chunk, n-i), unsafe.Add(dst, i*to.Size()), buffer, nil, nil)
			}
		}
	}
	loops[middle] = first
	return loops
}

func byParts(loop Loop) Loop {
	return func(n int, dst, x, _, _ unsafe.Pointer) { loop(2*n, dst, x, nil, nil) }
}

func elements[T any](p unsafe.Pointer, n int) []T { return unsafe.Slice((*T)(p), n) }

func each[S, D any](f func(S) D) Loop {
	return func(n int, dst, x, _, _ unsafe.Pointer) {
		out := elements[D](dst, n)
		for i, v := range elements[S](x, n) {
			out[i] = f(v)
		}
	}
}

func convert[D, S number](n int, dst, x, _, _ unsafe.Pointer) {
	out := elements[D](dst, n)
	for i, v := range elements[S](x, n) {
		out[i] = D(v)
	}
}

func isNonzero[S number](n int, dst, x, _, _ unsafe.Pointer) {
	out := elements[bool](dst, n)
	for i, v := range elements[S](x, n) {
		out[i] = v != 0
	}
}

func toComplex[D float, S number](n int, dst, x, _, _ unsafe.Pointer) {
	out := elements[[2]D](dst, n)
	for i, v := range elements[S](x, n) {
		out[i] = [2]D{D(v)}
	}
}

func realParts[F float](n int, dst, x, _, _ unsafe.Pointer) {
	out := elements[F](dst, n)
	for i, v := range elements[[2]F](x, n) {
		out[i] = v[0]
	}
}

func truncate32[D integer, S float](n int, dst, x, _, _ unsafe.Pointer) {
	out := elements[D](dst, n)
	for i, v := range elements[S](x, n) {
		whole := int32(math.MinInt32)
		if v >= -0x1p31 && v < 0x1p31 {
			whole = int32(v)
		}
		out[i] = D(whole)
	}
}

func truncate64[D integer, S float](n int, dst, x, _, _ unsafe.Pointer) {
	out := elements[D](dst, n)
	for i, v := range elements[S](x, n) {
		out[i] = D(toInt64(v))
	}
}

func toInt64[S float](v S) int64 {
	if v >= -0x1p63 && v < 0x1p63 {
		return int64(v)
	}
	return math.MinInt64
}

func toUint64[S float](v S) uint64 {
	if v >= 0x1p63 {
		return uint64(toInt64(v-0x1p63)) ^ 1<<63
	}
	return uint64(toInt64(v))
}
