package display

import (
	"math"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// scalarText returns a value as NumPy prints a scalar, or an array without axes.
func scalarText(value kernel.Scalar) string {
	re, im := parts(value)
	switch t := value.Type.Component(); value.Type.Kind() {
	case kernel.KindFloat:
		text := floatText(re, t)
		if t != kernel.BFloat16 && finite(re) && !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return text
	case kernel.KindComplex:
		if re == 0 && !math.Signbit(re) {
			return floatText(im, t) + "j"
		}
		return "(" + floatText(re, t) + signed(floatText(im, t)) + "j)"
	}
	return exactText(value)
}

func floatText(x float64, t kernel.DType) string {
	switch size := math.Abs(x); {
	case !finite(x):
		return nonFiniteText(x)
	case t == kernel.BFloat16:
		return strconv.FormatFloat(x, 'g', 6, 64)
	case size != 0 && (size < 1e-4 || size >= scalarCutoffs[t]):
		return strconv.FormatFloat(shortest(x, t), 'e', -1, 64)
	}
	return strconv.FormatFloat(shortest(x, t), 'f', -1, 64)
}

// exactText returns a bool or an integer.
func exactText(value kernel.Scalar) string {
	switch {
	case value.Type.Kind() == kernel.KindSigned:
		return strconv.FormatInt(value.Int64(), 10)
	case value.Type.Kind() == kernel.KindUnsigned:
		return strconv.FormatUint(value.Uint64(), 10)
	case value.Bool():
		return "True"
	}
	return "False"
}

func parts(value kernel.Scalar) (re, im float64) {
	z := value.Complex128()
	return real(z), imag(z)
}
