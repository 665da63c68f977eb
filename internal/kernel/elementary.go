package kernel

import "math"

// This file holds the real functions in which package math strays far from C's: at the ends of the
// range, by cancellation, or by missing exact results such as Log10(1000).

var inf, nan = math.Inf(1), math.NaN()

// nearOverflow is an argument below which math.Exp is sound on every architecture.
const nearOverflow = 709

func exp(x float64) float64 {
	if x > nearOverflow {
		return timesExp(1, x)
	}
	return math.Exp(x)
}

// timesExp returns factor·e^x, even where e^x alone overflows.
func timesExp(factor, x float64) float64 {
	if x > nearOverflow {
		root := math.Exp(min(x, 2800) / 4)
		return factor * root * root * root * root
	}
	return factor * math.Exp(x)
}

func log(x float64) float64 {
	if x > 0 && x < 0x1p-1022 {
		return logWide(x).high
	}
	return math.Log(x)
}

func log2(x float64) float64  { return scaledLog(x, wide{math.Log2E, 2.0355273740931033e-17}) }
func log10(x float64) float64 { return scaledLog(x, wide{math.Log10E, 1.098319650216765e-17}) }

func scaledLog(x float64, scale wide) float64 {
	if x > 0 && x < inf {
		return logWide(x).mul(scale).high
	}
	return math.Log(x)
}

func asin(x float64) float64 { return atan2(x, math.Sqrt((1-x)*(1+x))) }
func acos(x float64) float64 { return atan2(math.Sqrt((1-x)*(1+x)), x) }

// atan2 keeps the sign of y where y/x underflows.
func atan2(y, x float64) float64 { return math.Copysign(math.Atan2(math.Abs(y), x), y) }

func sinh(x float64) float64 {
	if math.Abs(x) > nearOverflow {
		return timesExp(math.Copysign(0.5, x), math.Abs(x))
	}
	return math.Sinh(x)
}

func cosh(x float64) float64 {
	if math.Abs(x) > nearOverflow {
		return timesExp(0.5, math.Abs(x))
	}
	return math.Cosh(x)
}

// hypot is exact for whole triangles, such as 5, 12, 13, which math.Hypot's division spoils.
func hypot(x, y float64) float64 {
	if square := math.FMA(x, x, y*y); square > 0x1p-900 && square < inf {
		return math.Sqrt(square)
	}
	return math.Hypot(x, y)
}

func powUnsigned(x, y uint64) uint64 {
	power := uint64(1)
	for ; y != 0; x, y = x*x, y>>1 {
		if y&1 != 0 {
			power *= x
		}
	}
	return power
}

// powSigned gives the whole part of a negative power, and 0 for one of zero.
func powSigned(x, y int64) int64 {
	if y < 0 && x != 1 && x != -1 {
		return 0
	}
	return int64(powUnsigned(uint64(x), uint64(y)))
}

// Power returns x to the power y. It is within one ULP, where the error of math.Pow grows with y.
func Power(x, y float64) float64 {
	switch {
	case y == 2:
		return x * x
	case y == 0.5 && x > 0:
		return math.Sqrt(x)
	case x == 0 || !isFinite(x) || !isFinite(y) || x < 0 && y != math.Trunc(y):
		return math.Pow(x, y)
	case x < 0 && fmod(y, 2) != 0:
		return -Power(-x, y)
	}
	logarithm := logWide(math.Abs(x))
	guess := exp(logarithm.high * y)
	if guess == 0 || guess == inf {
		return guess
	}
	// One step of Newton's method makes the guess's logarithm right.
	want, got := logarithm.mul(wide{high: y}), logWide(guess)
	if guess < 0x1p-1060 {
		return guess
	}
	return math.FMA(guess, (want.high-got.high)+(want.low-got.low), guess)
}

// wide is the unevaluated sum of two floats, of which low is below the last place of high.
type wide struct{ high, low float64 }

func exactSum(x, y float64) wide {
	sum := x + y
	part := sum - x
	return wide{sum, (x - (sum - part)) + (y - part)}
}

func (a wide) add(b wide) wide {
	sum := exactSum(a.high, b.high)
	return exactSum(sum.high, sum.low+a.low+b.low)
}

func (a wide) mul(b wide) wide {
	product := float64(a.high * b.high)
	return exactSum(product, math.FMA(a.high, b.high, -product)+a.high*b.low+a.low*b.high)
}

// logWide returns the logarithm of a positive finite x to about 64 bits, as 2·atanh((m-1)/(m+1)) for its mantissa m.
func logWide(x float64) wide {
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = 2*m, exponent-1
	}
	divisor := exactSum(m, 1)
	s := wide{high: (m - 1) / divisor.high}
	s.low = (math.FMA(-s.high, divisor.high, m-1) - s.high*divisor.low) / divisor.high
	square, tail := s.mul(s), 0.0
	for _, c := range [...]float64{2. / 25, 2. / 23, 2. / 21, 2. / 19, 2. / 17, 2. / 15, 2. / 13, 2. / 11, 2. / 9, 2. / 7, 2. / 5} {
		tail = (tail + c) * square.high
	}
	series := wide{2. / 3, 3.700743415417188e-17}.add(wide{high: tail}).mul(square).add(wide{high: 2}).mul(s)
	return wide{math.Ln2, 2.3190468138462996e-17}.mul(wide{high: float64(exponent)}).add(series)
}
