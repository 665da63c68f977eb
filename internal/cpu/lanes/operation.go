package lanes

import (
	"sync"

	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/cpu/vector"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// twins has, for some of Go's ops, the array op whose vector loops can stand in. They give the same bits for real numbers
// and bools, NaNs aside. Div's twin serves floats only.
var twins = map[string]*kernel.Op{
	"Add": kernel.Add, "Sub": kernel.Sub, "Mul": kernel.Mul, "Div": kernel.Div, "Neg": kernel.Neg,
	"And": kernel.And, "Or": kernel.Or, "Xor": kernel.Xor, "Not": kernel.Not, "Shl": kernel.Shl, "Shr": kernel.Shr,
	"Min": kernel.Minimum, "Max": kernel.Maximum,
	"Eq": kernel.Eq, "Ne": kernel.Ne, "Lt": kernel.Lt, "Le": kernel.Le, "Gt": kernel.Gt, "Ge": kernel.Ge,
	"math.Abs": kernel.Abs, "math.Sqrt": kernel.Sqrt, "math.Floor": kernel.Floor, "math.Ceil": kernel.Ceil,
	"math.Trunc": kernel.Trunc, "math.RoundToEven": kernel.Round, "math.IsNaN": kernel.IsNaN,
}

var operations sync.Map // by *gokernel.Form

// operationOf returns an op for the type of its first argument.
func operationOf(op *gokernel.Op, t kernel.DType) *operation {
	form := op.For(t)
	found, ok := operations.Load(form)
	if !ok {
		found, _ = operations.LoadOrStore(form, newOperation(op, form))
	}
	return found.(*operation)
}

func newOperation(op *gokernel.Op, form *gokernel.Form) *operation {
	o, t := &operation{one: form.Loop, onWords: onWords[form.In[0]][op.Name], many: form.Loop, cost: callCost}, form.In[0]
	vectorized := func(twin *kernel.Op, t kernel.DType) {
		l, _ := vector.Apply(twin, kernel.Signature{In: [3]kernel.DType{t, t}, Out: form.Out})
		o.vectorize(l, t, form.Out)
	}
	switch twin := twins[op.Name]; {
	case dividers[t][op.Name] != nil:
		o.vectorize(vector.Division(t, op == gokernel.Rem), t, t)
		o.bySame = dividers[t][op.Name]
	case op == gokernel.Mul && t.Kind() == kernel.KindComplex:
		o.vectorize(vector.ComplexProduct(t), t, t)
	case op == gokernel.Below:
		vectorized(kernel.Lt, kernel.Uint64)
	case op == gokernel.AndNot, op == gokernel.Not && t.IsInteger(), op == gokernel.Eq && t == kernel.Bool:
		o.cost = 2 // they are lowered to others
	case twin != nil && (t.Kind() != kernel.KindComplex || op == gokernel.Add || op == gokernel.Sub):
		if vectorized(twin, t); (op == gokernel.Shl || op == gokernel.Shr) && t.Size() < 8 {
			o.one = o.many // the count has been lowered to the value's type
		}
	case tight[t][op.Name] != nil:
		o.many, o.cost = tight[t][op.Name], tightCost
	}
	if t == kernel.Int64 {
		o.onRamps = rampRules[op]
	}
	return o
}

func conversion(to, from kernel.DType) *operation {
	o := &operation{one: kernel.Converter(to, from)}
	o.vectorize(vector.Cast(to, from), from, to)
	return o
}

func (o *operation) vectorize(l *vector.Loop, in, out kernel.DType) {
	if o.many, o.vector, o.cost = l.Run, l, l.Cost(); o.cost < tightCost { // it has routines
		o.excess = cores.LineBytes/max(in.Size(), out.Size()) - 1
	}
}
