package kernel

import "unsafe"

// body computes an op for one family of dtypes, in Go and in CUDA.
//
// The Go function serves every dtype of its kind that is no wider than its own, and one of int64 serves
// unsigned dtypes too. So a row lists uint64 before int64, and float32 before float64, where they differ.
//
// The CUDA expression computes in the signature's own types. In it $x, $y and $z are the operands, and
// $U is an unsigned type at least as wide as int and as the result, in which arithmetic wraps.
type body struct {
	Signature
	arity int
	loop  Loop
	cuda  string
}

// operand is the types that a row's Go functions take and give.
type operand interface {
	bool | int64 | uint64 | float32 | float64 | complex64 | complex128
}

// monadic, dyadic and triadic make the body of a function of one, two and three operands.
func monadic[X, R operand](f func(X) R, cuda string) body {
	return body{Signature{[3]DType{dtypeOf[X]()}, dtypeOf[R]()}, 1, each(f), cuda}
}

func dyadic[X, Y, R operand](f func(X, Y) R, cuda string) body {
	loop := func(n int, dst, x, y, _ unsafe.Pointer) {
		out, xs, ys := elements[R](dst, n), elements[X](x, n), elements[Y](y, n)
		for i := range out {
			out[i] = f(xs[i], ys[i])
		}
	}
	return body{Signature{[3]DType{dtypeOf[X](), dtypeOf[Y]()}, dtypeOf[R]()}, 2, loop, cuda}
}

func triadic[X, Y operand](f func(X, Y, Y) Y, cuda string) body {
	loop := func(n int, dst, x, y, z unsafe.Pointer) {
		out, xs, ys, zs := elements[Y](dst, n), elements[X](x, n), elements[Y](y, n), elements[Y](z, n)
		for i := range out {
			out[i] = f(xs[i], ys[i], zs[i])
		}
	}
	return body{Signature{[3]DType{dtypeOf[X](), dtypeOf[Y](), dtypeOf[Y]()}, dtypeOf[Y]()}, 3, loop, cuda}
}

func dtypeOf[T operand]() DType {
	switch any(*new(T)).(type) {
	case bool:
		return Bool
	case int64:
		return Int64
	case uint64:
		return Uint64
	case float32:
		return Float32
	case float64:
		return Float64
	case complex64:
		return Complex64
	default:
		return Complex128
	}
}

// accepts reports whether the Go function can take operands of those dtypes without losing any bits.
func (b *body) accepts(in [3]DType) bool {
	for i, own := range b.In[:b.arity] {
		holds := own.Kind() == in[i].Kind() && own.Size() >= in[i].Size()
		if !holds && (own != Int64 || !in[i].IsInteger()) {
			return false
		}
	}
	return true
}

// result returns the op's dtype for those operands: the Go function gives its kind, and the last operand its precision.
func (b *body) result(in [3]DType) DType {
	last := in[b.arity-1]
	switch b.Out.Kind() {
	case KindBool:
		return Bool
	case KindComplex:
		return complexOf(last.Component())
	default:
		return last.Component()
	}
}
