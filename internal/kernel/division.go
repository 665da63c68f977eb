package kernel

import "math"

func floorDivInteger[T int64 | uint64](x, y T) T {
	if y == 0 {
		return 0
	}
	return x/y - T(bit(x%y != 0 && (x < 0) != (y < 0)))
}

func modInteger[T int64 | uint64](x, y T) T { return (x - floorDivInteger(x, y)*y) * T(bit(y != 0)) }

// floorDivFloat takes NumPy's steps, since Floor(x/y) is wrong where the quotient rounds up to a whole number.
func floorDivFloat[F float](x, y F) F {
	if y == 0 {
		return x / y
	}
	rest := F(fmod(float64(x), float64(y)))
	quotient := (x - rest) / y
	if rest != 0 && (y < 0) != (rest < 0) {
		quotient--
	}
	if quotient == 0 {
		return F(math.Copysign(0, float64(x/y)))
	}
	whole := F(math.Floor(float64(quotient)))
	if quotient-whole > 0.5 {
		whole++
	}
	return whole
}

func modFloat[F float](x, y F) F {
	switch rest := F(fmod(float64(x), float64(y))); {
	case rest == 0:
		return F(math.Copysign(0, float64(y)))
	case (y < 0) != (rest < 0):
		return rest + y
	default:
		return rest
	}
}

// fmod is math.Mod, which takes a step for each bit of the quotient, with one step for most operands.
func fmod(x, y float64) float64 {
	a, b := math.Abs(x), math.Abs(y)
	if quotient := a / b; quotient < 1<<52 && isFinite(b) {
		rest := math.FMA(-math.Trunc(quotient), b, a)
		if rest < 0 {
			rest += b
		}
		return math.Copysign(rest, x)
	}
	return math.Mod(x, y)
}
