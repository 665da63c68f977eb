package fourier

import (
	"math"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func float(v float64) *engine.Expr { return engine.Constant(kernel.Float(v)) }

// index returns the index along one axis.
func index(shape []int, axis int) *engine.Expr {
	weights := make([]int, len(shape))
	weights[axis] = 1
	return engine.Position(shape, weights)
}

// scaled multiplies each part of z by a real factor. A complex product would turn infinities into NaN.
func scaled(z, factor *engine.Expr) *engine.Expr {
	factor = factor.Cast(z.DType().Component())
	part := func(op *kernel.Op) *engine.Expr { return engine.Apply(kernel.Mul, engine.Apply(op, z), factor) }
	return engine.Apply(kernel.MakeComplex, part(kernel.Real), part(kernel.Imag))
}

// atEnds is true for the values of a half spectrum that are their own mirror images.
func atEnds(shape []int, p pass) *engine.Expr {
	k := index(shape, p.axis)
	return engine.Apply(kernel.Or, engine.Apply(kernel.Eq, k, engine.Integer(0)), engine.Apply(kernel.Eq, engine.Apply(kernel.Add, k, k), engine.Integer(p.n)))
}

// realEnds drops the imaginary parts that the spectrum of real values cannot have.
func realEnds(z *engine.Expr, shape []int, p pass) *engine.Expr {
	return engine.Apply(kernel.Where, atEnds(shape, p), engine.Apply(kernel.Real, z).Cast(z.DType()), z)
}

// root returns exp(∓2πi·k/n) as Complex128, for whole numbers 0 <= k < n. The angle stays within half a turn.
func root(k *engine.Expr, n int, kind device.FourierKind) *engine.Expr {
	k = engine.Apply(kernel.Where, engine.Apply(kernel.Gt, k, engine.Integer(n/2)), engine.Apply(kernel.Sub, k, engine.Integer(n)), k)
	unit := 2 * math.Pi / float64(n)
	if kind == device.Forward {
		unit = -unit
	}
	angle := engine.Apply(kernel.Mul, k.Cast(kernel.Float64), float(unit))
	return engine.Apply(kernel.MakeComplex, engine.Apply(kernel.Cos, angle), engine.Apply(kernel.Sin, angle))
}

// chirp returns exp(∓πi·j²/n) for 0 <= j <= n <= maxLength. The square is reduced in two halves, neither of which overflows.
func chirp(j *engine.Expr, n int, kind device.FourierKind) *engine.Expr {
	half, period := engine.Integer(1<<20), engine.Integer(2*n)
	high := engine.Apply(kernel.Mod, engine.Apply(kernel.Mul, j, engine.Apply(kernel.FloorDiv, j, half)), period)
	low := engine.Apply(kernel.Mul, j, engine.Apply(kernel.Mod, j, half))
	return root(engine.Apply(kernel.Mod, engine.Apply(kernel.Add, engine.Apply(kernel.Mul, high, half), low), period), 2*n, kind)
}

// times returns the product in double precision.
func times(x, y *engine.Expr) *engine.Expr {
	return engine.Apply(kernel.Mul, x.Cast(kernel.Complex128), y.Cast(kernel.Complex128))
}
