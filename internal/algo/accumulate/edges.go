package accumulate

import (
	"math"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// edges is the bounds of a histogram's bins. As in NumPy, each is computed in float64 and rounded to the values' dtype.
type edges struct {
	dtype     kernel.DType
	bins      int
	low, high float64
}

func (e edges) step() float64 { return (e.high - e.low) / float64(e.bins) }

func (e edges) rounded(x float64) float64 { return kernel.Float(x).Cast(e.dtype).Float64() }

func (e edges) at(i int) float64 {
	if i == e.bins {
		return e.rounded(e.high)
	}
	return e.rounded(float64(float64(i)*e.step()) + e.low)
}

// rise reports whether each edge is above the one before.
func (e edges) rise() bool {
	if far := e.rounded(max(math.Abs(e.low), math.Abs(e.high))); e.rounded(far+e.step()/8) > far {
		return true // a bin is several units in the last place wide
	}
	for i := range e.bins { // from both ends, where floats are sparsest
		if last := e.bins - 1 - i; e.at(i) >= e.at(i+1) || e.at(last) >= e.at(last+1) {
			return false
		}
	}
	return true
}

// bin returns the bin of x, or one more than the last where it has none. A division comes within one bin
// of it, and the edges themselves decide.
func (e edges) bin(x *engine.Expr) *engine.Expr {
	apply, number := engine.Apply, func(v float64) *engine.Expr { return engine.Constant(kernel.Float(v)) }
	low, step, last, one := number(e.low), number(e.step()), number(float64(e.bins-1)), number(1)
	edge := func(i *engine.Expr) *engine.Expr {
		return apply(kernel.Add, apply(kernel.Mul, i, step), low).Cast(e.dtype)
	}
	guess := apply(kernel.Floor, apply(kernel.Div, apply(kernel.Sub, x.Cast(kernel.Float64), low), step))
	guess = apply(kernel.Minimum, apply(kernel.Maximum, guess, number(0)), last)
	next := apply(kernel.Minimum, apply(kernel.Add, guess, one), last)
	bin := apply(kernel.Where, apply(kernel.Ge, x, edge(next)), next, guess)
	bin = apply(kernel.Where, apply(kernel.Lt, x, edge(guess)), apply(kernel.Sub, guess, one), bin)
	inside := apply(kernel.And, apply(kernel.Ge, x, low.Cast(e.dtype)), apply(kernel.Le, x, number(e.high).Cast(e.dtype)))
	return apply(kernel.Where, inside, bin, number(float64(e.bins))).Cast(kernel.Int64)
}
