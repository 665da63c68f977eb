package picture

import (
	"math"
	"strconv"
)

// A scale is the range of some finite values. Without any, low is above high.
type scale struct{ low, high float64 }

func scaleOf(lists ...[]float64) scale {
	s := scale{math.Inf(1), math.Inf(-1)}
	for _, values := range lists {
		for _, v := range values {
			if finite(v) {
				s = scale{min(s.low, v), max(s.high, v)}
			}
		}
	}
	return s
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func (s scale) empty() bool { return s.low > s.high }

// half returns half the scale's length, which cannot overflow.
func (s scale) half() float64 { return s.high/2 - s.low/2 }

// share returns where a value lies, from 0 to 1. That of a constant is the middle.
func (s scale) share(v float64) float64 {
	if s.half() <= 0 {
		return 0.5
	}
	return min(max((v/2-s.low/2)/s.half(), 0), 1)
}

// ticks returns round values within the scale, about as many as wanted, at least a step apart.
func (s scale) ticks(wanted int, leastStep float64) (values []float64) {
	if s.empty() {
		return nil
	}
	rough := s.half() / float64(wanted) * 2
	step := math.Pow10(int(math.Floor(math.Log10(rough))))
	for _, factor := range []float64{2, 2.5, 2} { // to 2, 5 and 10
		if step*1.4 < rough {
			step *= factor
		}
	}
	step = max(step, leastStep)
	for i := range 2 * wanted {
		if v := (math.Ceil(s.low/step) + float64(i)) * step; v >= s.low && v <= s.high {
			values = append(values, v)
		}
	}
	if len(values) < 2 {
		return []float64{s.low, s.high}
	}
	return values
}

// format writes a value with the digits that tell it from others of the scale.
func (s scale) format(v float64) string {
	digits, size := 4.0, max(-s.low, s.high)
	if s.half() > 0 {
		digits = max(digits, math.Ceil(math.Log10(size/s.half()))+2)
	}
	if size < 1e7 { // it takes no exponent to write these
		digits = max(digits, math.Floor(math.Log10(size))+1)
	}
	if v == 0 {
		return "0"
	}
	return strconv.FormatFloat(v, 'g', int(min(digits, 17)), 64)
}
