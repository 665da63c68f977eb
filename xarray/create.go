package xarray

import (
	"errors"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/algo/fill"
	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Zeros returns an array of zeros, of Float64 by default.
func Zeros(spec ...any) *Array { return full("Zeros", 0.0, spec) }

// Ones returns an array of ones, of Float64 by default.
func Ones(spec ...any) *Array { return full("Ones", 1.0, spec) }

// Full returns an array filled with value, whose dtype it has by default. A slice or an array is broadcast.
func Full(value any, spec ...any) *Array { return full("Full", argument("Full", value), spec) }

func full(name string, value any, items []any) *Array {
	s := parseSpec(name, items, false)
	shape := s.dimensions(name)
	return produce(name, func(op *engine.Op) (*engine.Array, error) {
		var operand engine.Operand
		var err error
		if s.typed {
			operand, err = call.Written(op, value, s.dtype)
		} else {
			operand, err = call.Operand(op, value)
		}
		if err != nil {
			return nil, err
		}
		t := operand.Number.Type
		if operand.Array != nil {
			t = operand.Array.DType()
		}
		f, err := op.Place(s.dtypeOr(t), shape, s.layout)
		if err != nil {
			return nil, err
		}
		e, err := engine.Value(operand, f.DType, shape)
		if err != nil {
			return nil, err
		}
		return op.Define(f, e.Cast(f.DType))
	})
}

// Eye returns a matrix with ones on its diagonal. One dimension makes it square.
func Eye(spec ...any) *Array {
	s := parseSpec("Eye", spec, false)
	shape := s.dimensions("Eye")
	if len(shape) == 1 {
		shape = []int{shape[0], shape[0]}
	}
	if len(shape) != 2 {
		check("Eye", fmt.Errorf("it takes one or two dimensions, not the shape %v", shape))
	}
	return s.create("Eye", shape, kernel.Float64, fill.Eye)
}

// Linspace returns evenly spaced values from start to stop, both included: 50, unless spec gives a length.
func Linspace(start, stop float64, spec ...any) *Array {
	s := parseSpec("Linspace", spec, false)
	return s.create("Linspace", s.length("Linspace", 50), kernel.Float64, func(op *engine.Op, f engine.Form) (*engine.Array, error) {
		return fill.Linspace(op, f, start, stop)
	})
}

// Arange takes stop, or start and stop, or start, stop and step; then a DType and a Layout.
// The default dtype is Int64 if all the numbers are integers, and Float64 otherwise.
func Arange(spec ...any) *Array {
	s := parseSpec("Arange", spec, false)
	bounds := []kernel.Scalar{kernel.Int(0), {}, kernel.Int(1)}
	switch len(s.numbers) {
	case 1:
		bounds[1] = s.numbers[0]
	case 2, 3:
		copy(bounds, s.numbers)
	default:
		check("Arange", fmt.Errorf("it takes stop, or start and stop, or start, stop and step, not %d numbers", len(s.numbers)))
	}
	p, err := fill.Between(bounds[0], bounds[1], bounds[2])
	check("Arange", err)
	return s.create("Arange", []int{p.Count}, p.First.Type, func(op *engine.Op, f engine.Form) (*engine.Array, error) {
		return fill.Arange(op, f, p)
	})
}

// From copies a Go number or a slice of any depth. Dimensions in spec reshape it.
// A value that the dtype has no room for is an error.
func From(values any, spec ...any) *Array {
	if _, ok := argument("From", values).(*engine.Array); ok {
		check("From", errors.New("it takes Go values, not an array; use Copy, AsType or Reshard"))
	}
	s := parseSpec("From", spec, false)
	shape := s.dimensions("From")
	return produce("From", func(op *engine.Op) (*engine.Array, error) {
		v, err := call.Read(op, values)
		if err != nil {
			return nil, err
		}
		if s.shape == nil && len(s.numbers) == 0 {
			shape = v.Shape
		} else if shape, err = plan.Reshaped(v.Shape, shape); err != nil {
			return nil, err
		}
		f, err := op.Place(s.dtypeOr(v.DType), shape, s.layout)
		if err == nil {
			err = v.CheckFit(f.DType)
		}
		if err != nil {
			return nil, err
		}
		return op.Upload(f, v.Data, v.DType, exchange.Elements)
	})
}

// FromBlocks joins copies of arrays along an axis, each staying on its device (or on Host) as one block.
func FromBlocks(blocks []*Array, axis int) *Array {
	inner := innerArrays("FromBlocks", "block", blocks)
	return produce("FromBlocks", func(op *engine.Op) (*engine.Array, error) { return op.Join(inner, axis) })
}
