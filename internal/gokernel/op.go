package gokernel

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Op is an operator of Go's, or one result of a library function. Each has a value for all arguments.
type Op struct {
	Name  string  // "Add", "math.Sqrt", and "math.Modf.1" for a second result
	Forms []*Form // which differ in the type of the first argument
}

// Form is an op for one type. Its loop is Go's own operator or function, and so defines its meaning.
type Form struct {
	In   []kernel.DType
	Out  kernel.DType
	Loop kernel.Loop
}

var table []*Op

func define(name string, forms ...*Form) *Op {
	table = append(table, &Op{name, forms})
	return table[len(table)-1]
}

// Ops returns every op, by name.
func Ops() []*Op {
	return slices.SortedFunc(slices.Values(table), func(a, b *Op) int { return strings.Compare(a.Name, b.Name) })
}

// For returns the form whose first argument has a type. The op must have one.
func (op *Op) For(first kernel.DType) *Form {
	for _, f := range op.Forms {
		if f.In[0] == first {
			return f
		}
	}
	panic(fmt.Sprintf("gokernel: %s has no form for %v", op.Name, first))
}

// Of applies the op to arguments that suit one of its forms. Constants give a constant.
func (op *Op) Of(args ...Expr) Expr {
	form := op.For(args[0].Type())
	if !slices.EqualFunc(form.In, args, func(t kernel.DType, e Expr) bool { return t == e.Type() }) {
		panic(fmt.Sprintf("gokernel: %s has no form for %s", op.Name, texts(args)))
	}
	var values [3]kernel.Scalar
	for i, arg := range args {
		c, constant := arg.(Const)
		if !constant {
			return &Apply{op, form, args}
		}
		values[i] = c.Value
	}
	return Const{form.Eval(values[:len(args)]...)}
}

// Eval computes one value.
func (f *Form) Eval(args ...kernel.Scalar) kernel.Scalar {
	v := [4]kernel.Scalar{3: {Type: f.Out}}
	copy(v[:], args)
	f.Loop(1, unsafe.Pointer(&v[3].Bits), unsafe.Pointer(&v[0].Bits), unsafe.Pointer(&v[1].Bits), unsafe.Pointer(&v[2].Bits))
	return v[3]
}

type (
	integer interface {
		int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
	}
	float   interface{ float32 | float64 }
	ordered interface{ integer | float }
	number  interface {
		ordered | complex64 | complex128
	}
	value interface{ number | bool | int }
)

// typeOf returns the dtype of a Go type, which has its name unless it is int.
func typeOf[T value]() kernel.DType {
	if t, ok := kernel.DTypeNamed(reflect.TypeFor[T]().Name()); ok {
		return t
	}
	return kernel.Int64
}

func at[T value](p unsafe.Pointer, n int) []T { return unsafe.Slice((*T)(p), n) }

func unary[X, R value](f func(X) R) *Form {
	return &Form{[]kernel.DType{typeOf[X]()}, typeOf[R](), func(n int, dst, x, _, _ unsafe.Pointer) {
		out, xs := at[R](dst, n), at[X](x, n)
		for i := range out {
			out[i] = f(xs[i])
		}
	}}
}

func binary[X, Y, R value](f func(X, Y) R) *Form {
	return &Form{[]kernel.DType{typeOf[X](), typeOf[Y]()}, typeOf[R](), func(n int, dst, x, y, _ unsafe.Pointer) {
		out, xs, ys := at[R](dst, n), at[X](x, n), at[Y](y, n)
		for i := range out {
			out[i] = f(xs[i], ys[i])
		}
	}}
}

func ternary[T value](f func(T, T, T) T) *Form {
	t := typeOf[T]()
	return &Form{[]kernel.DType{t, t, t}, t, func(n int, dst, x, y, z unsafe.Pointer) {
		out, xs, ys, zs := at[T](dst, n), at[T](x, n), at[T](y, n), at[T](z, n)
		for i := range out {
			out[i] = f(xs[i], ys[i], zs[i])
		}
	}}
}
