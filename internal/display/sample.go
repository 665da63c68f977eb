package display

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/snapshot"
)

// briefDigits is how many significant digits a float keeps in a table.
const briefDigits = 4

// text returns an entry's values, or "" if it has none to show.
func (e entry) text(room int, s Style) string {
	switch {
	case e.empty:
		return "[]"
	case e.lost:
		return "lost"
	}
	return sampleText(e.values, e.bare, room, s)
}

// sampleText returns as many values from the two ends of a sample as fit the room; never part of a number.
func sampleText(sample snapshot.Sample, bare bool, room int, s Style) string {
	var words []string
	for _, value := range slices.Concat(sample.Head, sample.Tail) {
		words = append(words, brief(value, s))
	}
	if len(words) == 0 {
		return ""
	}
	if bare && len(words[0]) <= room {
		return words[0]
	}
	head, tail := len(sample.Head), len(sample.Tail)
	if tail == 0 {
		if text := "[" + strings.Join(words, " ") + "]"; len(text) <= room {
			return text
		}
		head, tail = len(words)/2, (len(words)-1)/2
	}
	for {
		text := "[" + strings.Join(slices.Concat(words[:head], []string{gap}, words[len(words)-tail:]), " ") + "]"
		switch {
		case len(text) <= room || head+tail == 0:
			return text
		case tail >= head:
			tail--
		default:
			head--
		}
	}
}

func brief(value kernel.Scalar, s Style) string {
	float := briefFloat
	if s.Decimals != nil {
		float = func(x float64, t kernel.DType) string { return floatTo(*s.Decimals, x, t) }
	}
	switch value.Type.Kind() {
	case kernel.KindFloat:
		re, _ := parts(value)
		return float(re, value.Type)
	case kernel.KindComplex:
		re, im := parts(value)
		return float(re, value.Type.Component()) + signed(float(im, value.Type.Component())) + "j"
	}
	return exactText(value)
}

// briefExponent reports whether a table writes x with an exponent.
func briefExponent(x float64) bool { return x != 0 && (math.Abs(x) < 1e-4 || math.Abs(x) >= 1e7) }

// briefFloat keeps the zeros at the end of a rounded number, so that 0.99999 reads 1.0000 and only 1 reads "1.".
func briefFloat(x float64, t kernel.DType) string {
	if !finite(x) {
		return nonFiniteText(x)
	}
	x = shortest(x, t)
	if briefExponent(x) {
		return shorter(strconv.FormatFloat(x, 'e', -1, 64), strconv.FormatFloat(x, 'e', briefDigits-1, 64))
	}
	decimals := 1
	if x != 0 {
		decimals = max(1, briefDigits-1-int(math.Floor(math.Log10(math.Abs(x)))))
	}
	return shorter(withPoint(strconv.FormatFloat(x, 'f', -1, 64)), strconv.FormatFloat(x, 'f', decimals, 64))
}

// floatTo is briefFloat for a chosen number of digits after the point.
func floatTo(decimals int, x float64, t kernel.DType) string {
	if !finite(x) {
		return nonFiniteText(x)
	}
	if briefExponent(x) {
		return shorter(strconv.FormatFloat(shortest(x, t), 'e', -1, 64), strconv.FormatFloat(x, 'e', decimals, 64))
	}
	return shorter(withPoint(strconv.FormatFloat(shortest(x, t), 'f', -1, 64)), withPoint(strconv.FormatFloat(x, 'f', decimals, 64)))
}

func shorter(a, b string) string {
	if len(b) < len(a) {
		return b
	}
	return a
}
