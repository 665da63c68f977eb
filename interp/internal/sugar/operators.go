package sugar

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/xarray"
)

// operators has each operator's call, and its row of the op table if one row does it in place.
var operators = map[string]struct {
	call func(x, y any) *xarray.Array
	row  *kernel.Op
}{
	"+":  {xarray.Add, kernel.Add},
	"-":  {xarray.Sub, kernel.Sub},
	"*":  {xarray.Mul, kernel.Mul},
	"/":  {xarray.Div, kernel.Div},
	"%":  {xarray.Mod, kernel.Mod},
	"**": {xarray.Pow, kernel.Pow},
	"&":  {xarray.And, kernel.And},
	"|":  {xarray.Or, kernel.Or},
	"^":  {xarray.Xor, kernel.Xor},
	"<<": {xarray.Shl, kernel.Shl},
	">>": {xarray.Shr, kernel.Shr},
	"==": {call: xarray.Eq},
	"!=": {call: xarray.Ne},
	"<":  {call: xarray.Lt},
	"<=": {call: xarray.Le},
	">":  {call: xarray.Gt},
	">=": {call: xarray.Ge},
	"&^": {call: andNot},
	"@":  {call: matMul},
}

// Binary is x operator y.
func Binary(operator string, x, y any) *xarray.Array { return operators[operator].call(x, y) }

// Unary is -a, +a, !a or ^a.
func Unary(operator string, a *xarray.Array) *xarray.Array {
	switch operator {
	case "-":
		return a.Neg()
	case "+":
		return a.AsType(a.DType())
	}
	return a.Not()
}

// andNot does without ^y, which no unsigned dtype could hold if y were a number.
func andNot(x, y any) *xarray.Array { return xarray.Xor(x, xarray.And(x, y)) }

// matMul leaves a Go slice on Host, so that the product lies as the other side does.
func matMul(x, y any) *xarray.Array {
	host := xarray.On(xarray.Host)
	return asArray(x, host).MatMul(asArray(y, host))
}

// matMulInPlace is a @= value, which keeps a's shape and the kind of its dtype, as in NumPy.
func matMulInPlace(a *xarray.Array, value any) {
	product := matMul(a, value)
	if !slices.Equal(product.Shape(), a.Shape()) || kernel.DType(product.DType()).Kind() > kernel.DType(a.DType()).Kind() {
		fail("MatMul", fmt.Errorf("the result is %v%v, which cannot be written in place to %v%v; make a new array with a @ b",
			product.DType(), product.Shape(), a.DType(), a.Shape()))
	}
	a.Set(product)
}

func asArray(value any, spec ...any) *xarray.Array {
	if a, ok := value.(*xarray.Array); ok {
		return a
	}
	return xarray.From(value, spec...)
}

func fail(op string, err error) { panic(&xarray.Error{Op: op, Err: err}) }

// The types of constants that no int holds, under names that the user cannot redeclare.
type (
	Uint64  = uint64
	Float64 = float64
)
