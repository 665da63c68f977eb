package devicetest

import (
	"math"
	"math/cmplx"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Same reports whether two elements have the same bits, but for the sign and payload of a NaN.
func Same(got, want kernel.Scalar) bool {
	return got == want || got.Type == want.Type && got.Type.Kind() >= kernel.KindFloat && Within(0, got, want)
}

// Agree reports whether two results of an op for those operands are as close as its row promises.
func Agree(op *kernel.Op, args []kernel.Scalar, got, want kernel.Scalar) bool {
	ulps := float64(op.ULPs)
	switch t := args[0].Type; {
	case Same(got, want):
		return true
	case got.Type != want.Type || want.Type.Kind() < kernel.KindFloat:
		return false
	case t.Kind() == kernel.KindComplex:
		ulps = float64(op.ComplexULPs)
	case t.IsHalf():
		ulps = min(ulps, 1)
	}
	if op == kernel.Pow && want.Type.Kind() == kernel.KindComplex && throughLogarithm(args[0].Complex128(), args[1].Complex128()) {
		// The last place of the exponent is magnified, until nothing is left of the result's phase.
		exponent := cmplx.Abs(args[1].Complex128()) * cmplx.Abs(cmplx.Log(args[0].Complex128()))
		if exponent > 1e5 || math.IsNaN(exponent) {
			return true
		}
		ulps *= 1 + exponent
	}
	if g, w := got.Complex128(), want.Complex128(); ulps > 0 && (math.IsNaN(real(w)) || math.IsNaN(imag(w))) {
		// C leaves open the sign of the part beside a NaN.
		got, want = unsigned(g).Cast(got.Type), unsigned(w).Cast(want.Type)
	}
	return Within(ulps, got, want)
}

// throughLogarithm reports whether a complex power is neither a special case nor multiplied out.
func throughLogarithm(x, y complex128) bool {
	return x != 0 && (y != complex(math.Trunc(real(y)), 0) || math.Abs(real(y)) >= 100)
}

func unsigned(z complex128) kernel.Scalar {
	return kernel.Complex(complex(math.Abs(real(z)), math.Abs(imag(z))))
}

// Within reports whether two floats or complex numbers differ by at most so many units in the last place
// of want's larger finite part. At zero units, and for real numbers, zeros must have the same sign.
func Within(ulps float64, got, want kernel.Scalar) bool {
	g, w := got.Complex128(), want.Complex128()
	size := 0.0
	for _, part := range []float64{real(w), imag(w)} {
		if math.Abs(part) <= math.MaxFloat64 {
			size = max(size, math.Abs(part))
		}
	}
	near := func(g, w float64) bool {
		switch {
		case g == w:
			return math.Signbit(g) == math.Signbit(w) || ulps > 0 && want.Type.Kind() == kernel.KindComplex
		case math.IsNaN(w):
			return math.IsNaN(g)
		default:
			return math.Abs(g-w) <= ulps*lastPlace(want.Type.Component(), size)
		}
	}
	return near(real(g), real(w)) && near(imag(g), imag(w))
}

// formats holds each float's bits of precision, and the exponent of its least positive value.
var formats = map[kernel.DType]struct{ precision, least int }{
	kernel.Float16: {11, -24}, kernel.BFloat16: {8, -133}, kernel.Float32: {24, -149}, kernel.Float64: {53, -1074},
}

func lastPlace(t kernel.DType, size float64) float64 {
	return math.Ldexp(1, max(math.Ilogb(size)+1-formats[t].precision, formats[t].least))
}
