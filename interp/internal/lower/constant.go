package lower

import (
	"go/constant"
	"reflect"

	"golang.org/x/tools/go/ssa"
)

// A literal tells equal constants apart from others, so that they share a slot.
type literal struct {
	typ  reflect.Type
	text string // empty for the zero value
}

func (f *function) literal(key literal, value func() reflect.Value) operand {
	if _, ok := f.literals[key]; !ok {
		f.literals[key] = f.symbol(value())
	}
	return f.literals[key]
}

func (f *function) zero(t reflect.Type) operand {
	return f.literal(literal{typ: t}, func() reflect.Value { return reflect.Zero(t) })
}

// constant returns the value that the checker has worked out, so that yaegi folds nothing.
func (f *function) constant(c *ssa.Const) operand {
	t := f.types.Type(c.Type())
	if c.Value == nil {
		return f.zero(t)
	}
	return f.literal(literal{t, c.Value.ExactString()}, func() reflect.Value { return valueOf(c, t) })
}

func valueOf(c *ssa.Const, t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	switch {
	case v.CanInt():
		v.SetInt(c.Int64())
	case v.CanUint():
		v.SetUint(c.Uint64())
	case v.CanFloat():
		v.SetFloat(round(c.Value, t.Bits()))
	case v.CanComplex():
		v.SetComplex(complex(round(constant.Real(c.Value), t.Bits()/2), round(constant.Imag(c.Value), t.Bits()/2)))
	case v.Kind() == reflect.Bool:
		v.SetBool(constant.BoolVal(c.Value))
	default:
		v.SetString(constant.StringVal(c.Value))
	}
	return v
}

// round rounds once, to the target's precision. A constant is never negative zero.
func round(value constant.Value, bits int) float64 {
	x, _ := constant.Float64Val(constant.ToFloat(value))
	if bits == 32 {
		single, _ := constant.Float32Val(constant.ToFloat(value))
		x = float64(single)
	}
	if x == 0 {
		return 0
	}
	return x
}
