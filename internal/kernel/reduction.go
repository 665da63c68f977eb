package kernel

import "math"

// Reduction is a way to combine many values into one. Any and All are Max and Min of Bool.
type Reduction uint8

// The reductions. NaN wins a Min and a Max.
const (
	Sum Reduction = iota
	Prod
	Min
	Max
)

// String returns the name of the method that reduces so, such as "Sum".
func (r Reduction) String() string { return [...]string{"Sum", "Prod", "Min", "Max"}[r] }

// Op returns the op that combines two values.
func (r Reduction) Op() *Op { return [...]*Op{Add, Mul, Minimum, Maximum}[r] }

// Accumulator returns the dtype in which values of dtype t are combined.
func (r Reduction) Accumulator(t DType) DType {
	if r == Min || r == Max {
		return t
	}
	return [...]DType{
		KindBool: Int64, KindUnsigned: Uint64, KindSigned: Int64, KindFloat: Float64, KindComplex: Complex128,
	}[t.Kind()]
}

// Identity returns the value of dtype t with which the reduction starts.
func (r Reduction) Identity(t DType) Scalar {
	switch r {
	case Sum:
		return Scalar{Type: t}
	case Prod:
		return Int(1).Cast(t)
	case Min:
		_, greatest := extremes(t)
		return greatest.Cast(t)
	default:
		least, _ := extremes(t)
		return least.Cast(t)
	}
}

// Neutral is Identity, except that a sum starts from -0, which leaves either zero as it is.
func (r Reduction) Neutral(t DType) Scalar {
	if r != Sum {
		return r.Identity(t)
	}
	zero := math.Copysign(0, -1)
	return Complex(complex(zero, zero)).Cast(t)
}

func extremes(t DType) (least, greatest Scalar) {
	switch t.Kind() {
	case KindBool, KindUnsigned:
		return Uint(0), Uint(math.MaxUint64)
	case KindSigned:
		lowest := int64(-1) << (8*t.Size() - 1)
		return Int(lowest), Int(^lowest)
	default:
		return Complex(complex(-inf, -inf)), Complex(complex(inf, inf))
	}
}
