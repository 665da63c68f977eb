package plan

import (
	"fmt"
	"iter"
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
		if shape[unknown] = 1; slices.Contains(shape, -1) {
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

// Slab returns the largest region of r that begins with r's element number from, holds at most limit
// elements, and follows r's row-major order without a gap. limit is positive.
func (r Region) Slab(from, limit int) Region {
	slab, inner := slices.Clone(r), 1
	open := true // the axes after this one are whole
	for axis := len(r) - 1; axis >= 0; axis-- {
		along := r[axis]
		at, count := from/inner%along.Count, 1
		if open {
			count = min(along.Count-at, limit/inner)
			open = count == along.Count
		}
		slab[axis] = Strided(along.At(at), along.Step, count)
		inner *= along.Count
	}
	return slab
}

// Slabs cuts r's elements number from to to-1 into slabs, each with the number of its first element.
func (r Region) Slabs(from, to, limit int) iter.Seq2[int, Region] {
	return func(yield func(int, Region) bool) {
		for at := from; at < to; {
			slab := r.Slab(at, min(limit, to-at))
			if !yield(at, slab) {
				return
			}
			at += slab.Size()
		}
	}
}
