package kernel

import (
	"fmt"
	"math"
	"unsafe"
)

// Scalar is one element.
type Scalar struct {
	Type DType
	Bits [2]uint64 // its bytes as they lie in memory, little-endian; the rest are zero
}

// Boolean returns a Scalar of dtype Bool.
func Boolean(v bool) Scalar { return Scalar{Type: Bool, Bits: [2]uint64{bit(v)}} }

// Int returns a Scalar of dtype Int64.
func Int(v int64) Scalar { return Scalar{Type: Int64, Bits: [2]uint64{uint64(v)}} }

// Uint returns a Scalar of dtype Uint64.
func Uint(v uint64) Scalar { return Scalar{Type: Uint64, Bits: [2]uint64{v}} }

// Float returns a Scalar of dtype Float64.
func Float(v float64) Scalar { return Scalar{Type: Float64, Bits: [2]uint64{math.Float64bits(v)}} }

// Complex returns a Scalar of dtype Complex128.
func Complex(v complex128) Scalar {
	return Scalar{Type: Complex128, Bits: [2]uint64{math.Float64bits(real(v)), math.Float64bits(imag(v))}}
}

// ScalarAt returns element i of data, which holds elements of dtype t.
func ScalarAt(data []byte, t DType, i int) Scalar {
	s := Scalar{Type: t}
	copy(s.bytes(), data[i*t.Size():(i+1)*t.Size()])
	return s
}

// Put makes s element i of data, which holds elements of its dtype.
func (s Scalar) Put(data []byte, i int) {
	copy(data[i*s.Type.Size():(i+1)*s.Type.Size()], s.bytes())
}

// Cast converts s as Convert does.
func (s Scalar) Cast(t DType) Scalar {
	if s.Type == t {
		return s
	}
	pair := [2]Scalar{s, {Type: t}}
	Converter(t, s.Type)(1, pair[1].pointer(), pair[0].pointer(), nil, nil)
	return pair[1]
}

// Bool returns s cast to Bool.
func (s Scalar) Bool() bool { return s.Cast(Bool).Bits[0] != 0 }

// Int64 returns s cast to Int64.
func (s Scalar) Int64() int64 { return int64(s.Cast(Int64).Bits[0]) }

// Uint64 returns s cast to Uint64.
func (s Scalar) Uint64() uint64 { return s.Cast(Uint64).Bits[0] }

// Float64 returns s cast to Float64.
func (s Scalar) Float64() float64 { return math.Float64frombits(s.Cast(Float64).Bits[0]) }

// Complex128 returns s cast to Complex128.
func (s Scalar) Complex128() complex128 {
	bits := s.Cast(Complex128).Bits
	return complex(math.Float64frombits(bits[0]), math.Float64frombits(bits[1]))
}

// String returns the value as Go prints it.
func (s Scalar) String() string {
	switch s.Type.Kind() {
	case KindBool:
		return fmt.Sprint(s.Bool())
	case KindUnsigned:
		return fmt.Sprint(s.Uint64())
	case KindSigned:
		return fmt.Sprint(s.Int64())
	case KindFloat:
		return fmt.Sprint(s.Float64())
	default:
		return fmt.Sprint(s.Complex128())
	}
}

func (s *Scalar) pointer() unsafe.Pointer { return unsafe.Pointer(&s.Bits) }

func (s *Scalar) bytes() []byte { return (*[16]byte)(s.pointer())[:s.Type.Size()] }

func bit(v bool) uint64 {
	if v {
		return 1
	}
	return 0
}
