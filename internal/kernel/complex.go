package kernel

import "math"

// The arithmetic of complex numbers takes NumPy's steps, as complex.cu does. Each product is converted
// explicitly, which keeps the compiler from fusing it with an addition.

//nolint:unconvert // the conversions forbid fusing
func mulParts[F float](a, b, c, d F) (re, im F) { return F(a*c) - F(b*d), F(a*d) + F(b*c) }

// divParts is Smith's division.
//
//nolint:unconvert // the conversions forbid fusing
func divParts[F float](a, b, c, d F) (re, im F) {
	switch absC, absD := F(math.Abs(float64(c))), F(math.Abs(float64(d))); {
	case absC == 0 && absD == 0:
		return a / absC, b / absC
	case absC >= absD:
		ratio := d / c
		scale := 1 / (c + F(d*ratio))
		return (a + F(b*ratio)) * scale, (b - F(a*ratio)) * scale
	default:
		ratio := c / d
		scale := 1 / (d + F(c*ratio))
		return (F(a*ratio) + b) * scale, (F(b*ratio) - a) * scale
	}
}

func onParts64(f func(a, b, c, d float32) (re, im float32)) func(x, y complex64) complex64 {
	return func(x, y complex64) complex64 { return complex(f(real(x), imag(x), real(y), imag(y))) }
}

func complexMul(x, y complex128) complex128 {
	return complex(mulParts(real(x), imag(x), real(y), imag(y)))
}

func complexDiv(x, y complex128) complex128 {
	return complex(divParts(real(x), imag(x), real(y), imag(y)))
}

func hasNaN(z complex128) bool            { return isNaN(real(z)) || isNaN(imag(z)) }
func hasInf(z complex128) bool            { return isInf(real(z)) || isInf(imag(z)) }
func complexAbs(z complex128) float64     { return hypot(real(z), imag(z)) }
func complexConj(z complex128) complex128 { return complex(real(z), -imag(z)) }
func complexAtMost(x, y complex128) bool  { return x == y || complexLess(x, y) }

func complexLess(x, y complex128) bool {
	return !hasNaN(x) && !hasNaN(y) && (real(x) < real(y) || real(x) == real(y) && imag(x) < imag(y))
}

func complexRound(z complex128) complex128 {
	return complex(math.RoundToEven(real(z)), math.RoundToEven(imag(z)))
}

func complexSign(z complex128) complex128 {
	switch x, y := real(z), imag(z); {
	case isInf(x) && isInf(y):
		return complex(nan, nan)
	case isInf(x):
		return complex(sign(x), 0)
	case isInf(y):
		return complex(0, sign(y))
	case z == 0:
		return 0
	case max(math.Abs(x), math.Abs(y)) > huge:
		x, y = x/4, y/4
		return complex(x/hypot(x, y), y/hypot(x, y))
	default:
		return complex(x/hypot(x, y), y/hypot(x, y))
	}
}

// complexPow multiplies small whole powers out, which keeps those of Gaussian integers exact.
func complexPow(x, y complex128) complex128 {
	n := real(y)
	switch {
	case y == 0:
		return 1
	case x == 0:
		return choose(n > 0, 0, complex(nan, nan))
	case y == 1:
		return x
	case y == 2:
		return complexMul(x, x)
	case y == 3:
		return complexMul(x, complexMul(x, x))
	case imag(y) != 0 || math.Abs(n) >= 100 || n != math.Trunc(n):
		return complexExp(complexMul(y, complexLog(x)))
	}
	power := complex128(1)
	for count := int(math.Abs(n)); count != 0; x, count = complexMul(x, x), count>>1 {
		if count&1 != 0 {
			power = complexMul(power, x)
		}
	}
	if n < 0 {
		return complexDiv(1, power)
	}
	return power
}
