package kernel

import (
	"math"
	"strings"
)

// The rows that compare. Complex numbers are ordered by their real parts, then by their imaginary parts.
var (
	Eq = define(Op{
		Name: "Eq", NumPy: "equal", Doc: "reports where x == y", rule: exactly, Compares: true,
		bodies: comparing("==", equal[uint64], equal[float64], dyadic(equal[complex128], "xr_equal($x, $y)")),
	})
	Ne = define(Op{
		Name: "Ne", NumPy: "not_equal", Doc: "reports where x != y", rule: exactly, Compares: true,
		bodies: comparing("!=", unequal[uint64], unequal[float64], dyadic(unequal[complex128], "!xr_equal($x, $y)")),
	})
	Lt = define(Op{
		Name: "Lt", NumPy: "less", Doc: "reports where x < y", rule: exactly, Compares: true,
		bodies: comparing("<", less[uint64], less[float64], dyadic(complexLess, "xr_less($x, $y)")),
	})
	Le = define(Op{
		Name: "Le", NumPy: "less_equal", Doc: "reports where x <= y", rule: exactly, Compares: true,
		bodies: comparing("<=", atMost[uint64], atMost[float64], dyadic(complexAtMost, "xr_at_most($x, $y)")),
	})
	Gt = define(Op{
		Name: "Gt", NumPy: "greater", Doc: "reports where x > y", rule: exactly, Compares: true,
		bodies: comparing(">", swap(less[uint64]), swap(less[float64]), dyadic(swap(complexLess), "xr_less($y, $x)")),
	})
	Ge = define(Op{
		Name: "Ge", NumPy: "greater_equal", Doc: "reports where x >= y", rule: exactly, Compares: true,
		bodies: comparing(">=", swap(atMost[uint64]), swap(atMost[float64]),
			dyadic(swap(complexAtMost), "xr_at_most($y, $x)")),
	})
)

// The rows that choose.
var (
	Maximum = define(Op{
		Name: "Maximum", NumPy: "maximum", Doc: "returns the greater of x and y. NaN wins, and 0 is above -0", rule: common,
		bodies: []body{
			dyadic(or, "$x || $y"),
			dyadic(greater[uint64], "$x > $y ? $x : $y"),
			dyadic(greater[int64], "$x > $y ? $x : $y"),
			dyadic(greater[float64], "$x != $x || $y != $y ? $x + $y : fmax($x, $y)"),
			dyadic(func(x, y complex128) complex128 { return choose(hasNaN(x) || complexAtMost(y, x), x, y) },
				"xr_has_nan($x) || xr_at_most($y, $x) ? $x : $y"),
		},
	})
	Minimum = define(Op{
		Name: "Minimum", NumPy: "minimum", Doc: "returns the lesser of x and y. NaN wins, and -0 is below 0", rule: common,
		bodies: []body{
			dyadic(and, "$x && $y"),
			dyadic(lesser[uint64], "$x < $y ? $x : $y"),
			dyadic(lesser[int64], "$x < $y ? $x : $y"),
			dyadic(lesser[float64], "$x != $x || $y != $y ? $x + $y : fmin($x, $y)"),
			dyadic(func(x, y complex128) complex128 { return choose(hasNaN(x) || complexAtMost(x, y), x, y) },
				"xr_has_nan($x) || xr_at_most($x, $y) ? $x : $y"),
		},
	})
	Where = define(Op{
		Name: "Where", NumPy: "where", Doc: "returns y where x is true, and z elsewhere", rule: selecting, Internal: true,
		bodies: []body{
			triadic(choose[bool], "$x ? $y : $z"),
			triadic(choose[int64], "$x ? $y : $z"),
			triadic(choose[float64], "$x ? $y : $z"),
			triadic(choose[complex128], "$x ? $y : $z"),
		},
	})
)

// The rows that work on bits. A negative count of a shift is a huge one.
var (
	And = define(Op{
		Name: "And", NumPy: "bitwise_and", Doc: "returns x & y, which is logical on Bool", rule: common,
		bodies: []body{dyadic(and, "$x && $y"), dyadic(func(x, y int64) int64 { return x & y }, "$x & $y")},
	})
	Or = define(Op{
		Name: "Or", NumPy: "bitwise_or", Doc: "returns x | y, which is logical on Bool", rule: common,
		bodies: []body{dyadic(or, "$x || $y"), dyadic(func(x, y int64) int64 { return x | y }, "$x | $y")},
	})
	Xor = define(Op{
		Name: "Xor", NumPy: "bitwise_xor", Doc: "returns x ^ y, which is logical on Bool", rule: common,
		bodies: []body{dyadic(unequal[bool], "$x != $y"), dyadic(func(x, y int64) int64 { return x ^ y }, "$x ^ $y")},
	})
	Not = define(Op{
		Name: "Not", NumPy: "invert", Doc: "inverts the bits of x, which is logical on Bool", rule: common,
		bodies: []body{monadic(func(x bool) bool { return !x }, "!$x"), monadic(func(x int64) int64 { return ^x }, "~$x")},
	})
	Shl = define(Op{
		Name: "Shl", NumPy: "left_shift", Doc: "returns x << y. A negative count shifts every bit out", rule: boolAs(Int8),
		bodies: []body{
			dyadic(func(x, y int64) int64 { return x << uint64(y) }, "($U)$y < 8 * sizeof($x) ? ($U)$x << $y : 0"),
		},
	})
	Shr = define(Op{
		Name: "Shr", NumPy: "right_shift", Doc: "returns x >> y. A negative count shifts every bit out", rule: boolAs(Int8),
		bodies: []body{
			dyadic(func(x, y uint64) uint64 { return x >> y }, "$y < 8 * sizeof($x) ? $x >> $y : 0"),
			dyadic(func(x, y int64) int64 { return x >> uint64(y) }, "($U)$y < 8 * sizeof($x) ? $x >> $y : -($x < 0)"),
		},
	})
)

// The rows that classify.
var (
	IsNaN = define(Op{
		Name: "IsNaN", NumPy: "isnan", Doc: "reports where x, or either part of it, is NaN", rule: common,
		bodies: classifying(monadic(isNaN[float64], "$x != $x"), monadic(hasNaN, "xr_has_nan($x)"), false),
	})
	IsInf = define(Op{
		Name: "IsInf", NumPy: "isinf", Doc: "reports where x, or either part of it, is infinite", rule: common,
		bodies: classifying(monadic(isInf, "isinf($x)"), monadic(hasInf, "isinf($x.re) || isinf($x.im)"), false),
	})
	IsFinite = define(Op{
		Name: "IsFinite", NumPy: "isfinite", Doc: "reports where x is neither infinite nor NaN", rule: common,
		bodies: classifying(monadic(isFinite, "isfinite($x)"),
			monadic(func(x complex128) bool { return !hasNaN(x) && !hasInf(x) }, "isfinite($x.re) && isfinite($x.im)"), true),
	})
)

// comparing makes the bodies of a comparison. Every pair of integers is first mapped to unsigned ones in the same order.
func comparing(operator string, unsigned func(x, y uint64) bool, floats func(x, y float64) bool, complexes body) []body {
	cuda := func(text string) string { return strings.ReplaceAll(text, "#", operator) }
	return []body{
		dyadic(func(x, y bool) bool { return unsigned(bit(x), bit(y)) }, cuda("$x # $y")),
		dyadic(unsigned, cuda("$x # $y")),
		dyadic(func(x int64, y uint64) bool { return choose(x < 0, unsigned(0, 1), unsigned(uint64(x), y)) },
			cuda("$x < 0 ? 0 # 1 : (unsigned long long)$x # $y")),
		dyadic(func(x uint64, y int64) bool { return choose(y < 0, unsigned(1, 0), unsigned(x, uint64(y))) },
			cuda("$y < 0 ? 1 # 0 : $x # (unsigned long long)$y")),
		dyadic(func(x, y int64) bool { return unsigned(uint64(x)^1<<63, uint64(y)^1<<63) }, cuda("$x # $y")),
		dyadic(floats, cuda("$x # $y")),
		complexes,
	}
}

// classifying makes the bodies of a test that gives the same answer for all bools and integers.
func classifying(floats, complexes body, integers bool) []body {
	cuda := Boolean(integers).String()
	return []body{monadic(always[bool](integers), cuda), monadic(always[int64](integers), cuda), floats, complexes}
}

func and(x, y bool) bool             { return x && y }
func or(x, y bool) bool              { return x || y }
func equal[T operand](x, y T) bool   { return x == y }
func unequal[T operand](x, y T) bool { return x != y }
func less[T number](x, y T) bool     { return x < y }
func atMost[T number](x, y T) bool   { return x <= y }
func greater[T number](x, y T) T     { return max(x, y) }
func lesser[T number](x, y T) T      { return min(x, y) }
func isNaN[T number](x T) bool       { return math.IsNaN(float64(x)) }
func isInf(x float64) bool           { return math.IsInf(x, 0) }
func isFinite(x float64) bool        { return math.Abs(x) <= math.MaxFloat64 }

func swap[T operand](f func(x, y T) bool) func(x, y T) bool {
	return func(x, y T) bool { return f(y, x) }
}

func choose[T operand](condition bool, x, y T) T {
	if condition {
		return x
	}
	return y
}
