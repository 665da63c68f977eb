package lower

import (
	"go/constant"
	"reflect"

	"golang.org/x/tools/go/ssa"
)

// constant returns the value that the checker has worked out, so that yaegi folds nothing.
func (f *function) constant(c *ssa.Const) operand {
	t := f.types.Type(c.Type())
	if c.Value == nil {
		return f.zero(t)
	}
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
	return f.symbol(v)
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
