package plan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/intmath"
)

// WithOrder returns l with the axes in that order in memory, the slowest first.
func (l Layout) WithOrder(axes []int) (Layout, error) {
	if len(axes) == 0 {
		return l, errors.New("no axis is named")
	}
	order, err := AxesOf(axes, make([]int, len(axes)))
	if err != nil {
		return l, fmt.Errorf("order %v does not name each of %d axes once", axes, len(axes))
	}
	return l.InOrder(order), nil
}

// InOrder is WithOrder for an order that is known to be right, or nil for row-major.
func (l Layout) InOrder(order []int) Layout {
	l.order = order
	return l
}

// MemoryOrder returns the order in memory of the axes of a shape, or nil for row-major.
func (l Layout) MemoryOrder(shape []int) ([]int, error) {
	if l.order != nil && len(l.order) != len(shape) {
		return nil, fmt.Errorf("order %v does not name each axis of shape %v once", l.order, shape)
	}
	return unlessRowMajor(l.order), nil
}

func unlessRowMajor(order []int) []int {
	if slices.IsSorted(order) {
		return nil
	}
	return order
}

// Strides returns the strides of a dense buffer whose axes lie in that order, or row-major for nil.
func Strides(shape, order []int) []int {
	strides := make([]int, len(shape))
	Whole(shape).StridesIn(strides, order)
	return strides
}

// StridesIn writes over strides those of a buffer that r fills in that order, or row-major for nil.
func (r Region) StridesIn(strides, order []int) {
	stride := 1
	for i := len(r) - 1; i >= 0; i-- {
		axis := i
		if order != nil {
			axis = order[i]
		}
		strides[axis] = stride
		stride *= r[axis].Count
	}
}

// Order returns the order of the view's axes that follows an order of its base's. New axes come first.
func (v View) Order(base []int) []int {
	if base == nil {
		return nil
	}
	order := intmath.Counting(len(v.Axes))
	slices.SortStableFunc(order, func(i, j int) int {
		return slices.Index(base, v.Axes[i].Base) - slices.Index(base, v.Axes[j].Base)
	})
	return unlessRowMajor(order)
}
