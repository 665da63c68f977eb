package oracle

import (
	"math"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func (g *generator) dtype() xp.DType {
	if g.oneIn(4) {
		return pick(g, xp.Int64, xp.Float32, xp.Float64)
	}
	return xp.DType(g.IntN(int(xp.Complex128) + 1))
}

// number returns a weakly typed operand.
func (g *generator) number() any {
	switch g.IntN(12) {
	case 0:
		return g.oneIn(2)
	case 1:
		return pick[any](g, 127, 128, -129, 255, 256, 65536, math.MinInt32, math.MaxInt64, math.MinInt64, uint64(math.MaxUint64))
	case 2:
		return g.specialFloat(xp.Float64)
	case 3:
		return complex(float64(g.between(-2, 2)), g.NormFloat64())
	case 4, 5, 6:
		return pick(g, 0.5, 2, -1.5, g.NormFloat64())
	}
	return g.between(-2, 5)
}

// floatLimits has the greatest value, the least normal one and the least of all.
var floatLimits = map[xp.DType][]float64{
	xp.Float16:  {65504, 0x1p-14, 0x1p-24},
	xp.BFloat16: {0x1.fep127, 0x1p-126, 0x1p-133},
	xp.Float32:  {math.MaxFloat32, 0x1p-126, math.SmallestNonzeroFloat32},
	xp.Float64:  {math.MaxFloat64, 0x1p-1022, math.SmallestNonzeroFloat64},
}

func (g *generator) specialFloat(t xp.DType) float64 {
	return math.Copysign(pick(g, 0, 0, 1, math.NaN(), math.Inf(1), pick(g, floatLimits[t]...)), g.NormFloat64())
}

// floats have many ties, or exact sums, or all their digits, or a large offset; some are special.
func (g *generator) floats(n int, t xp.DType) []float64 {
	ordinary := pick(g,
		func() float64 { return float64(g.between(-1, 2)) },
		func() float64 { return float64(g.between(-20, 20)) / 4 },
		g.NormFloat64,
		func() float64 { return math.Ldexp(g.NormFloat64(), g.between(-10, 10)) },
		func() float64 { return 1000 + g.Float64() })
	rarity := pick(g, 0, 0, 0, 2, 5, n+1)
	values := make([]float64, n)
	for i := range values {
		if values[i] = ordinary(); rarity > 0 && g.oneIn(rarity) {
			values[i] = g.specialFloat(t)
		}
	}
	return values
}

// integers wrap to a dtype of that many bits when they are converted, which gives its limits.
func (g *generator) integers(n, bits int) []int {
	draw := pick(g,
		func() int { return g.IntN(3) },
		func() int { return g.IntN(20) },
		func() int { return g.between(-9, 9) },
		func() int { return int(g.Uint64()) },
		func() int { return pick(g, 0, 1, -1, 2, 1<<(bits-1), 1<<(bits-1)-1, 1<<(bits-1)+1, bits) })
	values := make([]int, n)
	for i := range values {
		values[i] = draw()
	}
	return values
}

type realNumber interface {
	int | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

func convert[To, From realNumber](values []From) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}

func complexes[T complex64 | complex128](re, im []float64) []T {
	values := make([]T, len(re))
	for i := range values {
		values[i] = T(complex(re[i], im[i]))
	}
	return values
}

// values returns a slice of the dtype's own Go type.
func (g *generator) values(n int, t xp.DType) any {
	switch t {
	case xp.Bool:
		values, share := make([]bool, n), pick(g, 0.5, 0.5, 0.1, 0.9)
		for i := range values {
			values[i] = g.Float64() < share
		}
		return values
	case xp.Int8:
		return convert[int8](g.integers(n, 8))
	case xp.Int16:
		return convert[int16](g.integers(n, 16))
	case xp.Int32:
		return convert[int32](g.integers(n, 32))
	case xp.Int64:
		return g.integers(n, 64)
	case xp.Uint8:
		return convert[uint8](g.integers(n, 8))
	case xp.Uint16:
		return convert[uint16](g.integers(n, 16))
	case xp.Uint32:
		return convert[uint32](g.integers(n, 32))
	case xp.Uint64:
		return convert[uint64](g.integers(n, 64))
	case xp.Float64:
		return g.floats(n, t)
	case xp.Complex64:
		return complexes[complex64](g.floats(n, xp.Float32), g.floats(n, xp.Float32))
	case xp.Complex128:
		return complexes[complex128](g.floats(n, xp.Float64), g.floats(n, xp.Float64))
	}
	return convert[float32](g.floats(n, t))
}
