package plan

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// MaxElements bounds an array, so that its bytes, and any offset into it, fit in an int64.
const MaxElements = 1 << 58

// CheckShape refuses a shape that no array can have.
func CheckShape(shape []int) error {
	if len(shape) > kernel.MaxAxes {
		return fmt.Errorf("%d axes are more than the limit of %d", len(shape), kernel.MaxAxes)
	}
	size := 1
	for _, length := range shape {
		if length < 0 {
			return fmt.Errorf("shape %v has the negative length %d", shape, length)
		}
		if length > MaxElements/size {
			return fmt.Errorf("shape %v is too large: its size overflows the limit of 2^58 elements", shape)
		}
		size *= max(length, 1)
	}
	return nil
}

// Size returns the number of elements of a shape.
func Size(shape []int) int {
	size := 1
	for _, length := range shape {
		size *= length
	}
	return size
}

// RowMajor returns the strides of a dense buffer whose last axis is the fastest.
func RowMajor(shape []int) []int {
	strides, stride := make([]int, len(shape)), 1
	for axis := len(shape) - 1; axis >= 0; axis-- {
		strides[axis] = stride
		stride *= shape[axis]
	}
	return strides
}

// Broadcast returns the shape that NumPy's rules give two operands.
func Broadcast(a, b []int) ([]int, error) {
	if slices.Equal(a, b) {
		return a, nil
	}
	long, short := a, b
	if len(long) < len(short) {
		long, short = short, long
	}
	shape := slices.Clone(long)
	tail := shape[len(long)-len(short):]
	for i, length := range short {
		if tail[i] == 1 {
			tail[i] = length
		} else if length != 1 && length != tail[i] {
			return nil, fmt.Errorf("shapes %v and %v do not broadcast", a, b)
		}
	}
	return shape, CheckShape(shape)
}

// Reshaped returns the shape that a reshape asks for, with its one -1 inferred.
func Reshaped(old, given []int) ([]int, error) {
	shape, size := append([]int{}, given...), Size(old)
	unknown := slices.Index(shape, -1)
	if unknown >= 0 {
		shape[unknown] = 1
		if slices.Contains(shape, -1) {
			return nil, fmt.Errorf("shape %v has more than one -1", given)
		}
	}
	if err := CheckShape(shape); err != nil {
		return nil, err
	}
	known := Size(shape)
	if unknown >= 0 && known > 0 {
		shape[unknown] = size / known
	}
	if Size(shape) != size || unknown >= 0 && known == 0 {
		return nil, fmt.Errorf("the %d elements of shape %v do not fill shape %v", size, old, given)
	}
	return shape, nil
}

// AxisOf returns an axis of shape counted from the front.
func AxisOf(axis int, shape []int) (int, error) {
	if axis < -len(shape) || axis >= len(shape) {
		return 0, fmt.Errorf("axis %d is out of range for shape %v", axis, shape)
	}
	return modulo(axis, len(shape)), nil
}

// AxesOf is AxisOf for several axes, which must differ.
func AxesOf(axes, shape []int) ([]int, error) {
	found := make([]int, 0, len(axes))
	for _, given := range axes {
		axis, err := AxisOf(given, shape)
		if err != nil {
			return nil, err
		}
		if slices.Contains(found, axis) {
			return nil, fmt.Errorf("axis %d is repeated in %v", axis, axes)
		}
		found = append(found, axis)
	}
	return found, nil
}
