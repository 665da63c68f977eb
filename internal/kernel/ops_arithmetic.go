package kernel

import "math"

// Add is a row of the op table, as are all the variables of type *Op. Each row's Doc says what it computes.
var Add = define(Op{
	Name: "Add", NumPy: "add", Doc: "returns x + y", rule: common,
	bodies: []body{
		dyadic(or, "$x || $y"),
		dyadic(add[int64], "($U)$x + ($U)$y"),
		dyadic(add[float64], "$x + $y"),
		dyadic(add[complex128], "xr_add($x, $y)"),
	},
})

// The rows of arithmetic.
var (
	Sub = define(Op{
		Name: "Sub", NumPy: "subtract", Doc: "returns x - y", rule: common, forBool: "Xor",
		bodies: []body{
			dyadic(sub[int64], "($U)$x - ($U)$y"),
			dyadic(sub[float64], "$x - $y"),
			dyadic(sub[complex128], "xr_sub($x, $y)"),
		},
	})
	Mul = define(Op{
		Name: "Mul", NumPy: "multiply", Doc: "returns x * y", rule: common,
		bodies: []body{
			dyadic(and, "$x && $y"),
			dyadic(func(x, y int64) int64 { return x * y }, "($U)$x * ($U)$y"),
			dyadic(func(x, y float64) float64 { return x * y }, "$x * $y"),
			dyadic(onParts64(mulParts[float32]), "xr_mul($x, $y)"),
			dyadic(complexMul, "xr_mul($x, $y)"),
		},
	})
	Div = define(Op{
		Name: "Div", NumPy: "divide", Doc: "returns x / y. Integers divide as Float64", rule: integersAsFloat64,
		bodies: []body{
			dyadic(func(x, y float64) float64 { return x / y }, "$x / $y"),
			dyadic(onParts64(divParts[float32]), "xr_div($x, $y)"),
			dyadic(complexDiv, "xr_div($x, $y)"),
		},
	})
	FloorDiv = define(Op{
		Name: "FloorDiv", NumPy: "floor_divide", rule: boolAs(Int8),
		Doc: "returns x / y, rounded down. An integer divided by zero gives 0",
		bodies: []body{
			dyadic(floorDivInteger[uint64], "$y ? $x / $y : 0"),
			dyadic(floorDivInteger[int64], "xr_floor_div_signed<$U>($x, $y)"),
			dyadic(floorDivFloat[float32], "xr_floor_div($x, $y)"),
			dyadic(floorDivFloat[float64], "xr_floor_div($x, $y)"),
		},
	})
	Mod = define(Op{
		Name: "Mod", NumPy: "mod", rule: boolAs(Int8),
		Doc: "returns the remainder of FloorDiv, which has the sign of y. An integer modulo zero is 0",
		bodies: []body{
			dyadic(modInteger[uint64], "$y ? $x % $y : 0"),
			dyadic(modInteger[int64], "xr_mod_signed($x, $y)"),
			dyadic(modFloat[float32], "xr_mod($x, $y)"),
			dyadic(modFloat[float64], "xr_mod($x, $y)"),
		},
	})
	Pow = define(Op{
		Name: "Pow", NumPy: "power", rule: boolAs(Int8), ULPs: elementaryULPs, ComplexULPs: complexULPs,
		Doc: "returns x to the power y. An integer to a negative integer power is an error",
		bodies: []body{
			dyadic(powUnsigned, "xr_pow_unsigned<$U>($x, $y)"),
			dyadic(powSigned, "xr_pow_signed<$U>($x, $y)"),
			dyadic(Power, "$y == 2 ? $x * $x : pow($x, $y)"),
			dyadic(complexPow, "xr_pow($x, $y)"),
		},
	})
	Neg = define(Op{
		Name: "Neg", NumPy: "negative", Doc: "returns -x", rule: common, forBool: "Not",
		bodies: []body{
			monadic(neg[int64], "-($U)$x"),
			monadic(neg[float64], "-$x"),
			monadic(neg[complex128], "xr_make(-$x.re, -$x.im)"),
		},
	})
	Abs = define(Op{
		Name: "Abs", NumPy: "absolute", Doc: "returns the magnitude of x, which is real", rule: common, ComplexULPs: 4,
		bodies: []body{
			monadic(same[bool], "$x"),
			monadic(same[uint64], "$x"),
			monadic(func(x int64) int64 { return max(x, -x) }, "$x < 0 ? -($U)$x : ($U)$x"),
			monadic(math.Abs, "fabs($x)"),
			monadic(complexAbs, "xr_hypot($x.re, $x.im)"),
		},
	})
	Sign = define(Op{
		Name: "Sign", NumPy: "sign", Doc: "returns -1, 0 or 1, and x / Abs(x) for a complex x", rule: common,
		ComplexULPs: 4,
		bodies: []body{
			monadic(sign[uint64], "$x != 0"),
			monadic(sign[int64], "($x > 0) - ($x < 0)"),
			monadic(sign[float64], "$x != $x ? $x : ($x > 0) - ($x < 0)"),
			monadic(complexSign, "xr_sign($x)"),
		},
	})
)

// The rows that round.
var (
	Floor = define(Op{
		Name: "Floor", NumPy: "floor", Doc: "rounds x down", rule: common,
		bodies: ofFloats(math.Floor, "floor($x)"),
	})
	Ceil = define(Op{
		Name: "Ceil", NumPy: "ceil", Doc: "rounds x up", rule: common,
		bodies: ofFloats(math.Ceil, "ceil($x)"),
	})
	Trunc = define(Op{
		Name: "Trunc", NumPy: "trunc", Doc: "rounds x towards zero", rule: common,
		bodies: ofFloats(math.Trunc, "trunc($x)"),
	})
	Round = define(Op{
		Name: "Round", NumPy: "round", Doc: "rounds x to the nearest whole number, and halves to the even one",
		rule: boolAs(Float16),
		bodies: append(ofFloats(math.RoundToEven, "rint($x)"),
			monadic(complexRound, "xr_make(rint($x.re), rint($x.im))")),
	})
)

// The rows that take complex numbers apart and put them together.
var (
	MakeComplex = define(Op{
		Name: "Complex", Doc: "returns the complex number with real part x and imaginary part y", rule: integersAsFloat64,
		bodies: []body{dyadic(func(x, y float64) complex128 { return complex(x, y) }, "xr_make($x, $y)")},
	})
	Real = define(Op{
		Name: "Real", NumPy: "real", Doc: "returns the real part of x, as a new array", rule: common,
		bodies: append(ofFloats(same[float64], "$x"), monadic(func(x complex128) float64 { return real(x) }, "$x.re")),
	})
	Imag = define(Op{
		Name: "Imag", NumPy: "imag", Doc: "returns the imaginary part of x, as a new array", rule: common,
		bodies: []body{
			monadic(always[bool](false), "false"),
			monadic(always[int64](int64(0)), "0"),
			monadic(always[float64](0.0), "0"),
			monadic(func(x complex128) float64 { return imag(x) }, "$x.im"),
		},
	})
	Conj = define(Op{
		Name: "Conj", NumPy: "conjugate", Doc: "returns the complex conjugate of x", rule: boolAs(Int8),
		bodies: append(ofFloats(same[float64], "$x"), monadic(complexConj, "xr_make($x.re, -$x.im)")),
	})
)

// ofFloats makes the bodies of an op that computes f of floats, and leaves bools and integers as they are.
func ofFloats(f func(float64) float64, cuda string) []body {
	return []body{monadic(same[bool], "$x"), monadic(same[int64], "$x"), monadic(f, cuda)}
}

func same[T operand](x T) T                        { return x }
func always[X, R operand](r R) func(X) R           { return func(X) R { return r } }
func add[T int64 | float64 | complex128](x, y T) T { return x + y }
func sub[T int64 | float64 | complex128](x, y T) T { return x - y }
func neg[T int64 | float64 | complex128](x T) T    { return -x }

func sign[T number](x T) T {
	if isNaN(x) {
		return x
	}
	return T(bit(x > 0)) - T(bit(x < 0))
}
