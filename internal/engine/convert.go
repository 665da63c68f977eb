package engine

import (
	"fmt"
	"math"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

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
