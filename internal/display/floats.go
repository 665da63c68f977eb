package display

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// precision is the most digits that NumPy prints after the point.
const precision = 8

// NumPy turns to scientific notation from these sizes on, in arrays and in scalars.
var (
	arrayCutoffs  = map[kernel.DType]float64{kernel.Float16: 1e3, kernel.Float32: 1e6, kernel.Float64: 1e8}
	scalarCutoffs = map[kernel.DType]float64{kernel.Float16: 1e3, kernel.Float32: 1e6, kernel.Float64: 1e16}
)

// alignedFloats prints floats in one notation, with their points under each other. With plus, each has a sign.
func alignedFloats(values []float64, t kernel.DType, plus bool) []string {
	write := positional
	if needsExponent(values, t) {
		write = scientificFor(values, t)
	}
	words := make([]string, len(values))
	left, right, special := 0, 0, 0
	for i, x := range values {
		if finite(x) {
			words[i] = write(x, t)
		} else {
			words[i] = nonFiniteText(x)
		}
		if plus {
			words[i] = signed(words[i])
		}
		if whole, fraction, ok := strings.Cut(words[i], "."); ok {
			left, right = max(left, len(whole)), max(right, len(fraction))
		} else {
			special = max(special, len(words[i]))
		}
	}
	width := max(left+1+right, special)
	for i, word := range words {
		if _, fraction, ok := strings.Cut(word, "."); ok {
			word += strings.Repeat(" ", right-len(fraction))
		}
		words[i] = fmt.Sprintf("%*s", width, word)
	}
	return words
}

// needsExponent reports whether the values are too large, too small or too far apart for positional notation.
// NumPy decides that in the values' own precision.
func needsExponent(values []float64, t kernel.DType) bool {
	low, high := math.Inf(1), 0.0
	for _, x := range values {
		if finite(x) && x != 0 {
			low, high = min(low, math.Abs(x)), max(high, math.Abs(x))
		}
	}
	return high >= arrayCutoffs[t] || low < rounded(1e-4, t) || rounded(high/low, t) > 1000
}

func positional(x float64, t kernel.DType) string {
	text := withPoint(strconv.FormatFloat(shortest(x, t), 'f', -1, 64))
	if _, fraction, _ := strings.Cut(text, "."); len(fraction) > precision {
		return strings.TrimRight(strconv.FormatFloat(x, 'f', precision, 64), "0")
	}
	return text
}

// scientificFor returns a function that prints each of the values with as many digits as the longest needs.
func scientificFor(values []float64, t kernel.DType) func(float64, kernel.DType) string {
	decimals, exponentDigits := 0, 0
	for _, x := range values {
		if !finite(x) {
			continue
		}
		mantissa, exponent := scientific(shortest(x, t), -1)
		if decimalsOf(mantissa) > precision {
			mantissa, exponent = scientific(x, precision)
		}
		decimals = max(decimals, decimalsOf(strings.TrimRight(mantissa, "0")))
		exponentDigits = max(exponentDigits, len(exponent)-1)
	}
	return func(x float64, t kernel.DType) string {
		mantissa, exponent := scientific(shortest(x, t), -1)
		if decimalsOf(mantissa) != decimals {
			mantissa, exponent = scientific(x, decimals)
		}
		return fmt.Sprintf("%se%c%0*s", mantissa, exponent[0], exponentDigits, exponent[1:])
	}
}

// scientific returns a mantissa that has a point, and an exponent that has a sign.
func scientific(x float64, decimals int) (mantissa, exponent string) {
	mantissa, exponent, _ = strings.Cut(strconv.FormatFloat(x, 'e', decimals, 64), "e")
	return withPoint(mantissa), exponent
}

func decimalsOf(text string) int { return len(text) - 1 - strings.IndexByte(text, '.') }

// shortest returns the number of the fewest decimal digits that rounds to x, which is finite, in a dtype.
// Package strconv knows no float16, and breaks a float32's ties otherwise than NumPy.
func shortest(x float64, t kernel.DType) float64 {
	if t != kernel.Float16 && t != kernel.Float32 {
		return x
	}
	for decimals := 0; ; decimals++ {
		mantissa, exponent := scientific(x, decimals)
		digits, _ := strconv.Atoi(strings.Replace(mantissa, ".", "", 1))
		power, _ := strconv.Atoi(exponent)
		// Floats lie closer together below a power of two, where the nearest decimal can miss and the next one hit.
		for _, d := range []int{digits, digits + int(math.Copysign(1, x))} {
			if y, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", d, power-decimals), 64); rounded(y, t) == x {
				return math.Copysign(y, x)
			}
		}
	}
}

func rounded(x float64, t kernel.DType) float64 { return kernel.Float(x).Cast(t).Float64() }

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func nonFiniteText(x float64) string {
	return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(x, 'g', -1, 64), "+"))
}

func withPoint(digits string) string {
	if strings.Contains(digits, ".") {
		return digits
	}
	return digits + "."
}

func signed(number string) string {
	if strings.HasPrefix(number, "-") {
		return number
	}
	return "+" + number
}
