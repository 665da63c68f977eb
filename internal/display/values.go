package display

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/snapshot"
)

// An array of more than Threshold elements shows only EdgeItems from each end of its longer axes.
const (
	Threshold = 1000
	EdgeItems = 3
)

const (
	lineWidth = 75
	gap       = "..."
)

// Values returns an excerpt as NumPy's str prints the array. With a format, such as "%.2f", fmt prints each
// element, as a bool, int64, uint64, float32, float64, complex64 or complex128.
func Values(e snapshot.Excerpt, format string) string {
	if len(e.Values) == 0 {
		return "[]"
	}
	var words []string
	switch {
	case format != "":
		for _, value := range e.Values {
			words = append(words, fmt.Sprintf(format, operand(value, format[len(format)-1])))
		}
	case len(e.Shape) == 0:
		return scalarText(e.Values[0])
	default:
		words = aligned(e.Values, e.DType)
	}
	if len(e.Shape) == 0 {
		return words[0]
	}
	return nest(e, words, 0)
}

// operand returns a value for fmt. An integer becomes a float for the verbs that take only floats.
func operand(value kernel.Scalar, verb byte) any {
	switch re, im := parts(value); {
	case value.Type == kernel.Bool:
		return value.Bool()
	case value.Type == kernel.Complex128:
		return complex(re, im)
	case value.Type == kernel.Complex64:
		return complex64(complex(re, im))
	case value.Type == kernel.Float64, value.Type.IsInteger() && strings.IndexByte("eEfFgG", verb) >= 0:
		return re
	case value.Type.Kind() == kernel.KindFloat:
		return float32(re)
	case value.Type.Kind() == kernel.KindUnsigned:
		return value.Uint64()
	}
	return value.Int64()
}

// aligned returns the elements of an array with axes, padded to one width.
func aligned(values []kernel.Scalar, t kernel.DType) []string {
	words := make([]string, len(values))
	switch {
	case t == kernel.BFloat16: // ml_dtypes, which gives NumPy this dtype, pads nothing
		for i, value := range values {
			words[i] = scalarText(value)
		}
	case t.Kind() == kernel.KindFloat, t.Kind() == kernel.KindComplex:
		re, im := make([]float64, len(values)), make([]float64, len(values))
		for i, value := range values {
			re[i], im[i] = parts(value)
		}
		words = alignedFloats(re, t.Component(), false)
		if t.Kind() == kernel.KindComplex {
			for i, word := range alignedFloats(im, t.Component(), true) {
				digits := strings.TrimRight(word, " ")
				words[i] += digits + "j" + word[len(digits):]
			}
		}
	default:
		width := 0
		if t == kernel.Bool {
			width = len("False")
		}
		for i, value := range values {
			words[i] = exactText(value)
			width = max(width, len(words[i]))
		}
		for i, word := range words {
			words[i] = fmt.Sprintf("%*s", width, word)
		}
	}
	return words
}

// nest brackets the words of one axis and of those after it.
func nest(e snapshot.Excerpt, words []string, axis int) string {
	count, inner := e.Shown[axis], len(e.Shown)-1-axis
	items := slices.Clone(words[:count])
	if inner > 0 {
		for i, size := 0, len(words)/count; i < count; i++ {
			items[i] = nest(e, words[i*size:(i+1)*size], axis+1)
		}
	}
	if count < e.Shape[axis] {
		items = slices.Insert(items, count/2, gap)
	}
	margin := strings.Repeat(" ", axis+1)
	if inner > 0 {
		return "[" + strings.Join(items, strings.Repeat("\n", inner)+margin) + "]"
	}
	return "[" + fillLines(items, margin, lineWidth-len(e.Shown)) + "]"
}

// fillLines puts words on lines that start with a margin, which on the first line is taken by brackets.
func fillLines(words []string, margin string, width int) string {
	var out strings.Builder
	current := words[0]
	for _, word := range words[1:] {
		if len(margin)+len(current)+1+len(word) > width {
			out.WriteString(strings.TrimRight(current, " ") + "\n" + margin)
			current = word
		} else {
			current += " " + word
		}
	}
	return out.String() + current
}
