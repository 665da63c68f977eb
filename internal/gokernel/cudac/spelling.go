package cudac

import (
	"strings"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// A spelling is C with $x, $y and $z for the arguments, each once.

// spellings has an op's, unless byKind has another.
var spellings = spell(map[string]string{
	"Add": "$x + $y", "Sub": "$x - $y", "Mul": "$x * $y", "Neg": "-$x", "Div": "go::div($x, $y)", "Rem": "go::rem($x, $y)",
	"And": "$x & $y", "Or": "$x | $y", "Xor": "$x ^ $y", "AndNot": "$x & ~$y", "Not": "~$x",
	"Shl": "go::shl($x, $y)", "Shr": "go::shr($x, $y)", "Min": "go::min($x, $y)", "Max": "go::max($x, $y)",
	"Eq": "$x == $y", "Ne": "$x != $y", "Lt": "$x < $y", "Le": "$x <= $y", "Gt": "$x > $y", "Ge": "$x >= $y",
	"Below": "go::below($x, $y)", "Real": "$x.re", "Imag": "$x.im", "Complex": "go::complex($x, $y)",

	"math/cmplx.Abs": "go::Abs($x)", "math.Abs": "fabs($x)", "math.RoundToEven": "rint($x)", "math.FMA": "fma($x, $y, $z)",
	"math.IsNaN": "bool(isnan($x))", "math.Signbit": "bool(signbit($x))", "math.Nextafter32": "go::Nextafter($x, $y)",
	"math.Atan2": "atan2($x, $y)", "math.Copysign": "copysign($x, $y)", "math.Mod": "fmod($x, $y)", "math.Remainder": "remainder($x, $y)",
	"math.Float32bits": "__float_as_uint($x)", "math.Float32frombits": "__uint_as_float($x)",
	"math.Float64bits": "go::bits(__double_as_longlong($x))", "math.Float64frombits": "__longlong_as_double($x)",
	"math.Frexp.0": "go::Mantissa($x)", "math.Frexp.1": "go::Exponent($x)", "math.Modf.0": "trunc($x)", "math.Modf.1": "go::Fraction($x)",
	"math.Lgamma.0": "go::Lgamma($x)", "math.Lgamma.1": "go::LgammaSign($x)", "math.Sincos.0": "sin($x)", "math.Sincos.1": "cos($x)",
})

// spell adds the functions that have their name in CUDA, or in cu/math.cu.
func spell(all map[string]string) map[string]string {
	for name := range strings.FieldsSeq(
		"Acos Acosh Asin Asinh Atan Atanh Cbrt Ceil Cos Cosh Erf Erfc Erfinv Exp Exp2 Expm1 Floor J0 Log Log1p Round Sin Sinh Sqrt Tan Tanh Trunc Y0 Y1") {
		all["math."+name] = strings.ToLower(name) + "($x)"
	}
	for name := range strings.FieldsSeq("Erfcinv Gamma Ilogb Inf J1 Log10 Log2 Logb Pow10") {
		all["math."+name] = "go::" + name + "($x)"
	}
	for name := range strings.FieldsSeq("Dim Hypot IsInf Jn Ldexp Max Min Nextafter Pow Yn") {
		all["math."+name] = "go::" + name + "($x, $y)"
	}
	return all
}

// byKind goes by the dtype in which the first argument is held.
var byKind = map[kernel.Kind]map[string]string{
	kernel.KindBool:   {"And": "$x && $y", "Or": "$x || $y", "Not": "!$x"},
	kernel.KindSigned: {"Add": "go::add($x, $y)", "Sub": "go::sub($x, $y)", "Mul": "go::mul($x, $y)", "Neg": "go::neg($x)"},
	kernel.KindFloat:  {"Div": "$x / $y", "Min": "go::float_min($x, $y)", "Max": "go::float_max($x, $y)"},
	kernel.KindComplex: {
		"Add": "go::complex_add($x, $y)", "Sub": "go::complex_sub($x, $y)", "Mul": "go::complex_mul($x, $y)", "Div": "go::complex_div($x, $y)",
		"Neg": "go::complex_neg($x)", "Eq": "go::complex_eq($x, $y)", "Ne": "!go::complex_eq($x, $y)",
	},
}

// float32Functions are exact, or round once in a way that a second rounding from float64 would not change.
var float32Functions = map[string]string{
	"math.Sqrt": "sqrtf", "math.Abs": "fabsf", "math.Floor": "floorf", "math.Ceil": "ceilf", "math.Trunc": "truncf",
}

func spelling(a *gokernel.Apply) string {
	if special, ok := byKind[kernel.CUDAHeld(a.Form.In[0]).Kind()][a.Op.Name]; ok {
		return special
	}
	return spellings[a.Op.Name]
}
