package stats

import (
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Over says along which axes to reduce. They are distinct, and counted from the front.
type Over struct {
	Axes     []int
	KeepDims bool
}

func (o Over) kept() Over { return Over{o.Axes, true} }

// count returns how many elements go into each result.
func (o Over) count(a *engine.Array) *engine.Expr {
	shape, n := a.Shape(), 1
	for _, axis := range o.Axes {
		n *= shape[axis]
	}
	return engine.Constant(kernel.Float(float64(n)))
}

// reduce combines values that are computed where a lies, across its blocks too, in the accumulator's dtype.
func (o Over) reduce(op *engine.Op, a *engine.Array, how kernel.Reduction, values *engine.Expr) (*engine.Array, error) {
	r := engine.Reduction{Reduction: how, Axes: o.Axes, KeepDims: o.KeepDims, DType: how.Accumulator(values.DType())}
	reduced, err := op.Reduce(a.Form(), values, r)
	if err != nil {
		return nil, err
	}
	return op.Combine(reduced)
}

// sum adds values up, and computes last from the wide total.
func (o Over) sum(op *engine.Op, a *engine.Array, values *engine.Expr, last func(total *engine.Expr) *engine.Expr) (*engine.Array, error) {
	total, err := o.reduce(op, a, kernel.Sum, values)
	if err != nil {
		return nil, err
	}
	defer op.Free(total)
	return op.Compute(total.Form(), last(engine.Read(total)))
}

// inexact returns a's dtype, or Float64 for integers and bools.
func inexact(a *engine.Array) kernel.DType {
	if a.DType().Kind() < kernel.KindFloat {
		return kernel.Float64
	}
	return a.DType()
}

func widened(a *engine.Array) *engine.Expr {
	return engine.Read(a).Cast(kernel.Sum.Accumulator(inexact(a)))
}

// squared returns the square of the magnitude.
func squared(x *engine.Expr) *engine.Expr {
	if x.DType().Kind() != kernel.KindComplex {
		return engine.Apply(kernel.Mul, x, x)
	}
	return engine.Apply(kernel.Add, squared(engine.Apply(kernel.Real, x)), squared(engine.Apply(kernel.Imag, x)))
}

// Mean returns the average.
func Mean(op *engine.Op, a *engine.Array, o Over) (*engine.Array, error) {
	return mean(op, a, o, inexact(a))
}

func mean(op *engine.Op, a *engine.Array, o Over, t kernel.DType) (*engine.Array, error) {
	return o.sum(op, a, engine.Read(a).Cast(inexact(a)), func(total *engine.Expr) *engine.Expr {
		return engine.Apply(kernel.Div, total, o.count(a)).Cast(t)
	})
}

// Var returns the mean squared distance from the mean.
func Var(op *engine.Op, a *engine.Array, o Over) (*engine.Array, error) {
	return spread(op, a, o, func(variance *engine.Expr) *engine.Expr { return variance })
}

// Std returns the square root of Var, which is rounded only then.
func Std(op *engine.Op, a *engine.Array, o Over) (*engine.Array, error) {
	return spread(op, a, o, func(variance *engine.Expr) *engine.Expr { return engine.Apply(kernel.Sqrt, variance) })
}

// spread takes the mean in a pass of its own, so that a large offset cancels before anything is squared.
func spread(op *engine.Op, a *engine.Array, o Over, last func(variance *engine.Expr) *engine.Expr) (*engine.Array, error) {
	values := widened(a)
	centre, err := mean(op, a, o.kept(), values.DType())
	if err != nil {
		return nil, err
	}
	defer op.Free(centre)
	distance := engine.Apply(kernel.Sub, values, engine.Read(centre.Spread(a.Shape(), 0)))
	return o.sum(op, a, squared(distance), func(total *engine.Expr) *engine.Expr {
		return last(engine.Apply(kernel.Div, total, o.count(a))).Cast(inexact(a).Component())
	})
}

// Norm returns the square root of the sum of the squared magnitudes.
func Norm(op *engine.Op, a *engine.Array, o Over) (*engine.Array, error) {
	return o.sum(op, a, squared(widened(a)), func(total *engine.Expr) *engine.Expr {
		return engine.Apply(kernel.Sqrt, total).Cast(inexact(a).Component())
	})
}
