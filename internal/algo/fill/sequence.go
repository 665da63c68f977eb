package fill

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// position returns each element's number in row-major order.
func position(shape []int) *engine.Expr { return engine.Position(shape, plan.RowMajor(shape)) }

// Progression is the values First, Second, and so on at equal steps: Count of them.
type Progression struct {
	First, Second kernel.Scalar
	Count         int
}

// Between returns the progression from start up to, but without, stop. It is of integers if all three are.
func Between(start, stop, step kernel.Scalar) (Progression, error) {
	whole := true
	for _, number := range []kernel.Scalar{start, stop, step} {
		if number.Type.Kind() == kernel.KindComplex || math.IsNaN(number.Float64()) || math.IsInf(number.Float64(), 0) {
			return Progression{}, fmt.Errorf("%v is not a finite real number", number)
		}
		whole = whole && number.Type.Kind() != kernel.KindFloat
	}
	if step.Float64() == 0 {
		return Progression{}, errors.New("the step is 0")
	}
	count := math.Ceil((stop.Float64() - start.Float64()) / step.Float64())
	if count > plan.MaxElements {
		return Progression{}, fmt.Errorf("%v to %v by %v are %g elements, which overflows the limit of 2^58", start, stop, step, count)
	}
	if !whole {
		return Progression{kernel.Float(start.Float64()), kernel.Float(start.Float64() + step.Float64()), int(max(count, 0))}, nil
	}
	first, by := exact(start), exact(step)
	floor, rest := new(big.Int).QuoRem(new(big.Int).Sub(exact(stop), first), by, new(big.Int))
	p := Progression{First: scalar(first), Second: scalar(new(big.Int).Add(first, by))}
	if floor.Sign() >= 0 {
		p.Count = int(floor.Int64())
	}
	if rest.Sign() == by.Sign() {
		p.Count++
	}
	return p, nil
}

func exact(integer kernel.Scalar) *big.Int {
	if integer.Type == kernel.Uint64 {
		return new(big.Int).SetUint64(integer.Uint64())
	}
	return big.NewInt(integer.Int64())
}

func scalar(integer *big.Int) kernel.Scalar {
	if integer.IsInt64() {
		return kernel.Int(integer.Int64())
	}
	return kernel.Uint(integer.Uint64())
}

// Arange returns a progression in f's dtype. As in NumPy, the step is the difference of the first two
// values once they have that dtype.
func Arange(op *engine.Op, f engine.Form, p Progression) (*engine.Array, error) {
	t := f.DType
	if t == kernel.Bool && p.Count > 2 {
		return nil, fmt.Errorf("bool has 2 values, not %d", p.Count)
	}
	for _, number := range []kernel.Scalar{p.First, p.Second}[:min(p.Count, 2)] {
		if _, err := engine.Convert(number, t); err != nil {
			return nil, err
		}
	}
	working := t
	if t.IsHalf() {
		working = kernel.Float32
	} else if t == kernel.Bool {
		working = kernel.Int8
	}
	first, second := p.First.Cast(t).Cast(working), p.Second.Cast(t).Cast(working)
	step := kernel.Sub.Eval(kernel.Signature{In: [3]kernel.DType{working, working}, Out: working}, second, first)
	offset := engine.Apply(kernel.Mul, position(f.Shape).Cast(working), engine.Constant(step))
	value := engine.Apply(kernel.Add, engine.Constant(first), offset)
	if working.Kind() >= kernel.KindFloat {
		// NumPy stores the second value as it is given, and first + step may round to another.
		value = engine.Apply(kernel.Where, engine.Apply(kernel.Eq, position(f.Shape), engine.Integer(1)), engine.Constant(second), value)
	}
	return op.Define(f, value.Cast(t))
}

// Linspace returns evenly spaced values whose ends are exactly start and stop.
func Linspace(op *engine.Op, f engine.Form, start, stop float64) (*engine.Array, error) {
	for _, end := range []float64{start, stop} {
		if _, err := engine.Convert(kernel.Float(end), f.DType); err != nil {
			return nil, err
		}
	}
	at, gaps := position(f.Shape), max(plan.Size(f.Shape)-1, 1)
	offset := engine.Apply(kernel.Mul, at.Cast(kernel.Float64), engine.Constant(kernel.Float((stop-start)/float64(gaps))))
	value := engine.Apply(kernel.Add, offset, engine.Constant(kernel.Float(start)))
	value = engine.Apply(kernel.Where, engine.Apply(kernel.Eq, at, engine.Integer(gaps)), engine.Constant(kernel.Float(stop)), value)
	if f.DType.IsInteger() {
		value = engine.Apply(kernel.Floor, value)
	}
	return op.Define(f, value.Cast(f.DType))
}

// Eye returns a matrix with ones on its diagonal.
func Eye(op *engine.Op, f engine.Form) (*engine.Array, error) {
	return op.Define(f, engine.Apply(kernel.Eq, engine.Position(f.Shape, []int{1, -1}), engine.Integer(0)).Cast(f.DType))
}
