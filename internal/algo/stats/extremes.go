package stats

import (
	"math"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Arg returns where the first Min or Max lies, in the row-major order of the reduced axes, which rise.
// One pass finds the extreme, and another the least index that has it, so blocks may lie in any order.
func Arg(op *engine.Op, a *engine.Array, how kernel.Reduction, o Over) (*engine.Array, error) {
	if f := a.Form(); len(o.Axes) == 1 && hasShortLines(f, o.Axes[0]) {
		return argOfLines(op, a, how, o)
	}
	extreme, err := o.kept().reduce(op, a, how, engine.Read(a))
	if err != nil {
		return nil, err
	}
	defer op.Free(extreme)
	shape, weights, weight := a.Shape(), make([]int, a.NDim()), 1
	for i := len(o.Axes) - 1; i >= 0; i-- {
		weights[o.Axes[i]], weight = weight, weight*shape[o.Axes[i]]
	}
	hit := attains(engine.Read(a), engine.Read(extreme.Spread(shape, 0)))
	return o.reduce(op, a, kernel.Min, engine.Apply(kernel.Where, hit, engine.Position(shape, weights), engine.Constant(kernel.Int(math.MaxInt64))))
}

// attains reports where x is its row's extreme. Any NaN is, since it makes that NaN.
func attains(x, extreme *engine.Expr) *engine.Expr {
	equal := engine.Apply(kernel.Eq, x, extreme)
	if x.DType().Kind() < kernel.KindFloat {
		return equal
	}
	return engine.Apply(kernel.Or, equal, engine.Apply(kernel.Ne, x, x))
}
