package kernel

import (
	"math"
	"unsafe"

	"github.com/x448/float16"
)

func toFloat16(v float32) uint16 { return float16.Fromfloat32(v).Bits() }

func toBFloat16(v float32) uint16 {
	bits := math.Float32bits(v)
	if isNaN(v) {
		return uint16(bits>>16) | 0x40
	}
	return uint16((bits + 0x7fff + bits>>16&1) >> 16)
}

func widenFloat16(n int, dst, x, _, _ unsafe.Pointer) {
	out := elements[float32](dst, n)
	for i, v := range elements[float16.Float16](x, n) {
		out[i] = v.Float32()
	}
}

func widenBFloat16(n int, dst, x, _, _ unsafe.Pointer) {
	out := elements[uint32](dst, n)
	for i, v := range elements[uint16](x, n) {
		out[i] = uint32(v) << 16
	}
}

// floatToOdd rounds towards zero, and sets the last bit if that lost anything.
// Rounding the result to 16 bits then equals rounding v itself.
func floatToOdd(v float64) float32 {
	near := float32(v)
	if float64(near) == v || isNaN(v) {
		return near
	}
	bits := math.Float32bits(near)
	if math.Abs(float64(near)) > math.Abs(v) {
		bits--
	}
	return math.Float32frombits(bits | 1)
}

// integerToOdd is floatToOdd for integers, some of which a float64 cannot hold.
func integerToOdd[S integer](v S) float32 {
	magnitude, sign := uint64(v), 1.0
	if v < 0 {
		magnitude, sign = -magnitude, -1
	}
	const excess = 1<<11 - 1
	if magnitude >= 1<<53 && magnitude&excess != 0 {
		magnitude = magnitude&^excess | (excess + 1)
	}
	return floatToOdd(sign * float64(magnitude))
}
