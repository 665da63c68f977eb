package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Operand is an array or, where Array is nil, a number that is weakly typed as a Python scalar is.
type Operand struct {
	Array  *Array
	Number kernel.Scalar
}

// Elementwise records an op of the table, with NumPy's promotion and broadcasting.
func (op *Op) Elementwise(o *kernel.Op, operands ...Operand) (*Array, error) {
	if linear(o, operands) {
		return op.superpose(o, operands[0].Array, operands[1].Array)
	}
	f, err := op.Meet(operands...)
	if err != nil {
		return nil, err
	}
	e, err := op.express(o, f.Shape, operands)
	if err != nil {
		return nil, err
	}
	return op.Define(f, e)
}

// Update is a = o(a, value) in place, as NumPy's += is: the result must be of a's kind, or a lower one.
func (op *Op) Update(a *Array, o *kernel.Op, value Operand) (err error) {
	if value.Array != nil {
		if value.Array, err = value.Array.Fit(a.lengths()); err != nil {
			return err
		}
	}
	e, err := op.express(o, a.lengths(), []Operand{{Array: a}, value})
	if err != nil {
		return err
	}
	if e.dtype.Kind() > a.DType().Kind() {
		return fmt.Errorf("the result is %v, which cannot be written in place to %v; make a new array, or convert with AsType", e.dtype, a.DType())
	}
	return op.Write(a, e)
}

// express returns an op of operands that broadcast to a shape.
func (op *Op) express(o *kernel.Op, shape []int, operands []Operand) (*Expr, error) {
	signature, err := o.Resolve(promote(make([]kernel.DType, 0, maxArity), o, operands)...)
	if err != nil {
		return nil, err
	}
	args := make([]*Expr, maxArity)[:len(operands)]
	for i, operand := range operands {
		if a := operand.Array; a != nil {
			args[i] = a.base.read(a.view.BroadcastTo(shape))
			continue
		}
		number, err := Convert(operand.Number, signature.In[i])
		if err != nil {
			return nil, err
		}
		args[i] = Constant(number)
	}
	if o == kernel.Pow {
		return op.power(shape, signature, args, operands[1])
	}
	return call(o, signature, args), nil
}

// Meet returns the shape and the place of the operands' elementwise result.
func (op *Op) Meet(operands ...Operand) (Form, error) {
	shape := []int{}
	arrays, placed := make([]*Array, 0, maxArity), make([]plan.Operand, 0, maxArity)
	for _, operand := range operands {
		a := operand.Array
		if a == nil {
			continue
		}
		own := a.lengths()
		var err error
		if len(shape) == 0 {
			shape = slices.Clone(own)
		} else if shape, err = plan.Broadcast(shape, own); err != nil {
			return Form{}, err
		}
		if !a.Foreign() {
			arrays, placed = append(arrays, a), append(placed, plan.Operand{Shape: own, Homes: a.actualHomes()})
		}
	}
	if len(placed) == 0 {
		return op.Place(kernel.Bool, shape, plan.Layout{})
	}
	homes, i := plan.Elementwise(shape, placed)
	decider := arrays[i]
	f := Form{Shape: shape, Homes: homes, Hint: decider.hint(placed[i].Homes)}
	if decider.NDim() == len(shape) {
		f.Order = decider.view.Order(decider.base.Order)
	}
	return f, nil
}

// promote returns the dtypes of the operands in the memory of types. A number takes the arrays' as far as its kind allows.
func promote(types []kernel.DType, o *kernel.Op, operands []Operand) []kernel.DType {
	types = types[:len(operands)]
	strong, first := kernel.Bool, 0 // Bool promotes to anything
	if o == kernel.Where {
		first = 1
	}
	for _, operand := range operands[first:] {
		if operand.Array != nil {
			strong = kernel.Promote(strong, operand.Array.DType())
		}
	}
	// Beside one above the int64s, another integer as an Int64 would make both Float64, and lose digits.
	if strong == kernel.Bool && !o.Compares && slices.ContainsFunc(operands[first:], aboveInt64) {
		strong = kernel.Uint64
	}
	for i, operand := range operands {
		if operand.Array != nil {
			types[i] = operand.Array.DType()
			continue
		}
		types[i] = kernel.Weak(strong, operand.Number.Type.Kind())
		// A comparison has an answer for any integer, and one above the int64s has only one dtype.
		if (o.Compares || i < first) && !Holds(types[i], operand.Number) {
			types[i] = operand.Number.Type
		}
	}
	return types
}

func aboveInt64(o Operand) bool {
	return o.Array == nil && o.Number.Type == kernel.Uint64 && !Holds(kernel.Int64, o.Number)
}

// power refuses a negative integer exponent, as NumPy does, and like it has shorter ways to the powers 2 and 0.5.
func (op *Op) power(shape []int, signature kernel.Signature, args []*Expr, exponent Operand) (*Expr, error) {
	lowest := exponent.Number
	if e := exponent.Array; e == nil && lowest.Complex128() == 2 {
		base := args[0].Cast(signature.In[0])
		return Apply(kernel.Mul, base, base), nil
	} else if e == nil && lowest.Complex128() == 0.5 && (signature.Out == kernel.Float32 || signature.Out == kernel.Float64) {
		return Apply(kernel.Sqrt, args[0].Cast(signature.Out)), nil
	} else if e != nil && signature.Out.IsInteger() && e.DType().Kind() == kernel.KindSigned && plan.Size(shape) > 0 {
		var err error
		if lowest, err = op.Verdict(e.Form(), Read(e), kernel.Min); errors.Is(err, ErrDataDecides) {
			return call(kernel.Pow, signature, args), nil // a plan takes the exponents to be good
		} else if err != nil {
			return nil, err
		}
	}
	if signature.Out.IsInteger() && lowest.Float64() < 0 && plan.Size(shape) > 0 {
		return nil, fmt.Errorf("an integer cannot be raised to the negative power %v; convert to a float with AsType", lowest)
	}
	return call(kernel.Pow, signature, args), nil
}
