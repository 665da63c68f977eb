package engine

import (
	"fmt"
	"math"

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
	f, err := op.Meet(operands...)
	if err != nil {
		return nil, err
	}
	signature, err := o.Resolve(promote(o, operands)...)
	if err != nil {
		return nil, err
	}
	args := make([]*Expr, len(operands))
	for i, operand := range operands {
		if a := operand.Array; a != nil {
			args[i] = Read(a.seenAs(a.view.BroadcastTo(f.Shape)))
			continue
		}
		number, err := Convert(operand.Number, signature.In[i])
		if err != nil {
			return nil, err
		}
		args[i] = Constant(number)
	}
	if o == kernel.Pow {
		return op.power(f, signature, args, operands[1])
	}
	return op.Define(f, call(o, signature, args))
}

// Meet returns the shape and the place of the operands' elementwise result.
func (op *Op) Meet(operands ...Operand) (Form, error) {
	shape := []int{}
	var forms []Form
	var placed []plan.Operand
	for _, operand := range operands {
		if operand.Array == nil {
			continue
		}
		f := operand.Array.Form()
		both, err := plan.Broadcast(shape, f.Shape)
		if err != nil {
			return Form{}, err
		}
		if shape = both; !operand.Array.Foreign() {
			forms, placed = append(forms, f), append(placed, f.Operand())
		}
	}
	if len(placed) == 0 {
		return op.Place(kernel.Bool, shape, plan.Layout{})
	}
	homes, decider := plan.Elementwise(shape, placed)
	return Form{Shape: shape, Homes: homes, Hint: forms[decider].Hint}, nil
}

// promote returns the dtypes of the operands, where a number takes the arrays' as far as its kind allows.
func promote(o *kernel.Op, operands []Operand) []kernel.DType {
	types := make([]kernel.DType, len(operands))
	strong, first := kernel.Bool, 0 // Bool promotes to anything
	if o == kernel.Where {
		first = 1
	}
	for _, operand := range operands[first:] {
		if operand.Array != nil {
			strong = kernel.Promote(strong, operand.Array.DType())
		}
	}
	for i, operand := range operands {
		if operand.Array != nil {
			types[i] = operand.Array.DType()
			continue
		}
		types[i] = kernel.Weak(strong, operand.Number.Type.Kind())
		// A comparison has an answer for any integer, and one above the int64s has only one dtype.
		if (o.Compares || strong == kernel.Bool) && !Holds(types[i], operand.Number) {
			types[i] = operand.Number.Type
		}
	}
	return types
}

// Holds reports whether a dtype has room for a number, once any fraction is cut off.
func Holds(t kernel.DType, number kernel.Scalar) bool {
	if !t.IsInteger() {
		return true
	}
	cast := number.Cast(t)
	if !number.Type.IsInteger() {
		value := math.Trunc(number.Float64())
		return cast.Float64() == value && value < math.Ldexp(1, 8*t.Size()-signBits(t))
	}
	return cast.Cast(number.Type) == number && (cast.Float64() < 0) == (number.Float64() < 0)
}

func signBits(t kernel.DType) int {
	if t.Kind() == kernel.KindSigned {
		return 1
	}
	return 0
}

// Convert casts a number that the user gave, unless that would change more than its last digits.
func Convert(number kernel.Scalar, t kernel.DType) (kernel.Scalar, error) {
	if err := CheckCast(number.Type, t); err != nil {
		return kernel.Scalar{}, err
	}
	if !Holds(t, number) {
		return kernel.Scalar{}, fmt.Errorf("%v is out of range for %v", number, t)
	}
	return number.Cast(t), nil
}

// CheckCast refuses to drop imaginary parts where the user did not ask for a conversion.
func CheckCast(from, to kernel.DType) error {
	if from.Kind() == kernel.KindComplex && to.Kind() != kernel.KindComplex && to != kernel.Bool {
		return fmt.Errorf("%v values would lose their imaginary parts as %v; use Real, Imag or Abs", from, to)
	}
	return nil
}

// power refuses a negative integer exponent, as NumPy does, and squares by a multiplication.
func (op *Op) power(f Form, signature kernel.Signature, args []*Expr, exponent Operand) (*Array, error) {
	lowest := exponent.Number
	if e := exponent.Array; e == nil && lowest.Complex128() == 2 {
		base := args[0].Cast(signature.In[0])
		return op.Define(f, Apply(kernel.Mul, base, base))
	} else if e != nil && signature.Out.IsInteger() && e.DType().Kind() == kernel.KindSigned && plan.Size(f.Shape) > 0 {
		var err error
		if lowest, err = op.Verdict(e.Form(), Read(e), kernel.Min); err != nil {
			return nil, err
		}
	}
	if signature.Out.IsInteger() && lowest.Float64() < 0 {
		return nil, fmt.Errorf("an integer cannot be raised to the negative power %v; convert to a float with AsType", lowest)
	}
	return op.Define(f, call(kernel.Pow, signature, args))
}

// Value returns an operand as the values to be written to an array of that dtype and shape.
func Value(operand Operand, t kernel.DType, shape []int) (*Expr, error) {
	if operand.Array == nil {
		number, err := Convert(operand.Number, t)
		return Constant(number), err
	}
	if err := CheckCast(operand.Array.DType(), t); err != nil {
		return nil, err
	}
	fitted, err := operand.Array.Fit(shape)
	if err != nil {
		return nil, err
	}
	return Read(fitted), nil
}
