package devicetest

import (
	"math"
	"slices"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// edges returns the values of a dtype at which ops go wrong.
func edges(t kernel.DType) []kernel.Scalar {
	var values []kernel.Scalar
	switch t.Kind() {
	case kernel.KindFloat:
		for _, v := range floatEdges(t) {
			values = append(values, kernel.Float(v), kernel.Float(-v))
		}
	case kernel.KindComplex:
		tiny := lastPlace(t.Component(), 0)
		parts := []float64{0, math.Copysign(0, -1), 1, -1, 2, 0.3, -2.5, 30, 3 * tiny, -greatest(t.Component()), math.Inf(1), math.Inf(-1), math.NaN()}
		for _, re := range parts {
			for _, im := range parts {
				values = append(values, kernel.Complex(complex(re, im)))
			}
		}
	default:
		bits := int64(8 * t.Size())
		for _, v := range []int64{0, 1, 2, 3, 7, 100, bits - 1, bits, 65, 1<<(bits-1) - 1, 1 << (bits - 1), 1<<53 + 1, 0x1234_5678_9abc_def1} {
			values = append(values, kernel.Int(v), kernel.Int(-v))
		}
	}
	return distinct(t, values)
}

func floatEdges(t kernel.DType) []float64 {
	tiny := lastPlace(t, 0)
	return []float64{
		0, tiny, 1000 * tiny, 1e-4, 0.1, 0.5, 1 - lastPlace(t, 0.5), 1, 1 + lastPlace(t, 1), 1.5, 2, 2.5, 3, math.Pi, 10, 88.5,
		709.7, 1e10, greatest(t), math.Inf(1), math.NaN(),
	}
}

func greatest(t kernel.DType) float64 {
	return map[kernel.DType]float64{
		kernel.Float16: 65504, kernel.BFloat16: 0x1.fep127, kernel.Float32: math.MaxFloat32, kernel.Float64: math.MaxFloat64,
	}[t]
}

// castEdges adds the values at the ends of the other dtypes, and beside the points where their rounding turns.
func castEdges(t kernel.DType) []kernel.Scalar {
	values := edges(t)
	for _, power := range []int{-134, -25, 0, 7, 8, 15, 16, 24, 30, 31, 32, 53, 62, 63, 64, 127} {
		for _, precision := range []int{0, 8, 11, 24} {
			tie := math.Ldexp(1+math.Ldexp(1, -precision), power)
			for _, v := range []float64{tie, math.Nextafter(tie, 0), math.Nextafter(tie, math.Inf(1)), tie - 1} {
				values = append(values, kernel.Float(v), kernel.Float(-v))
			}
			if whole := kernel.Float(tie).Uint64(); t.IsInteger() {
				values = append(values, kernel.Uint(whole+1), kernel.Uint(whole-1), kernel.Uint(-whole-1))
			}
		}
	}
	return distinct(t, append(values, kernel.Float(65519.99), kernel.Float(65520)))
}

func distinct(t kernel.DType, values []kernel.Scalar) []kernel.Scalar {
	var kept []kernel.Scalar
	for _, v := range values {
		if v = v.Cast(t); !slices.Contains(kept, v) {
			kept = append(kept, v)
		}
	}
	return kept
}

// ordinary returns a random value with all the bits that its dtype has.
func (r *rig) ordinary(t kernel.DType) kernel.Scalar {
	if t.Kind() < kernel.KindFloat {
		return kernel.Uint(r.random.Uint64() >> r.random.IntN(65)).Cast(t)
	}
	draw := func() float64 { return math.Ldexp(r.random.NormFloat64(), r.between(-4, 4)) }
	return kernel.Complex(complex(draw(), draw())).Cast(t)
}
