package xarray

import (
	"errors"
	"fmt"
	"math"

	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// like is the spec item that Like returns.
type like struct {
	shape  []int
	dtype  DType
	layout Layout
}

// Like is a spec item with a's shape, dtype and layout. Later items override it: Zeros(Like(a), Int32).
func Like(a *Array) any { return like{a.inner("Like").Shape(), a.DType(), a.Layout()} }

// spec is what the items of a spec say.
type spec struct {
	numbers  []kernel.Scalar
	shape    []int // from a []int or Like; nil if there was none
	borrowed bool  // the shape is Like's
	dtype    kernel.DType
	typed    bool
	layout   plan.Layout
	seed     *int64
}

// parseSpec reads the items of a spec. Only a random operation takes a seed.
func parseSpec(name string, items []any, random bool) spec {
	var s spec
	for _, item := range items {
		switch v := item.(type) {
		case DType:
			s.dtype, s.typed = v.checked(name), true
		case Layout:
			s.layout = v.rule
		case like:
			s = spec{nil, v.shape, true, kernel.DType(v.dtype), true, v.layout.rule, s.seed}
		case seeded:
			s.seed = (*int64)(&v)
			if !random {
				check(name, errors.New("a seed has no meaning here: the values are not random"))
			}
		case []int:
			if s.hasDimensions() {
				check(name, fmt.Errorf("the shape %v comes beside other dimensions", v))
			}
			s.shape, s.borrowed = append([]int{}, v...), false
		default:
			check(name, s.addNumber(item))
		}
	}
	return s
}

func (s *spec) addNumber(item any) error {
	number, ok := call.Number(item)
	if _, isArray := item.(*Array); isArray {
		return errors.New("an array is not a dimension; use Like for its shape, or Int for its value")
	} else if !ok || number.Type == kernel.Bool {
		return fmt.Errorf("%.40s (%T) is not a dimension, a DType or a Layout", fmt.Sprint(item), item)
	}
	if s.shape != nil && !s.borrowed {
		return fmt.Errorf("%v comes beside the shape %v", number, s.shape)
	}
	s.numbers, s.shape, s.borrowed = append(s.numbers, number), nil, false
	return nil
}

// hasDimensions reports whether the spec gives a shape of its own, and not only one from Like.
func (s spec) hasDimensions() bool { return len(s.numbers) > 0 || s.shape != nil && !s.borrowed }

// dimensions returns the shape that the spec gives, or else fallback.
func (s spec) dimensions(name string, fallback ...int) []int {
	if s.shape != nil {
		return s.shape
	}
	if len(s.numbers) == 0 {
		return append([]int{}, fallback...)
	}
	shape := make([]int, len(s.numbers))
	for i, number := range s.numbers {
		if number.Type.Kind() == kernel.KindComplex || number.Float64() != math.Trunc(number.Float64()) {
			check(name, fmt.Errorf("the dimension %v is not a whole number", number))
		}
		if !engine.Holds(kernel.Int64, number) {
			check(name, fmt.Errorf("the dimension %v is too large: it overflows the limit of 2^58 elements", number))
		}
		shape[i] = int(number.Int64())
	}
	return shape
}

// length is dimensions for an operation that makes a vector.
func (s spec) length(name string, fallback ...int) []int {
	shape := s.dimensions(name, fallback...)
	if len(shape) != 1 {
		check(name, fmt.Errorf("it takes one length, not the shape %v", shape))
	}
	return shape
}

// dtypeOr returns the dtype that the spec gives, or else fallback.
func (s spec) dtypeOr(fallback kernel.DType) kernel.DType {
	if s.typed {
		return s.dtype
	}
	return fallback
}

// create places an array as the spec says, and has build give it values.
func (s spec) create(name string, shape []int, fallback kernel.DType, build builder) *Array {
	return produce(name, func(op *engine.Op) (*engine.Array, error) {
		f, err := op.Place(s.dtypeOr(fallback), shape, s.layout)
		if err != nil {
			return nil, err
		}
		return build(op, f)
	})
}

// A builder makes an array of a form.
type builder func(op *engine.Op, f engine.Form) (*engine.Array, error)
