package call

import (
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Read returns a Go number, or slices or Go arrays of them, as flat values. What it copies must fit Host's memory limit.
func Read(op *engine.Op, value any) (Values, error) {
	host, _, err := op.Device(device.Host)
	if err != nil {
		return Values{}, err
	}
	return flatten(value, host.Memory)
}

// Array returns an *engine.Array as it is, and a Go number or slice as an array on Host.
func Array(op *engine.Op, value any) (*engine.Array, error) {
	if a, ok := value.(*engine.Array); ok {
		return a, a.Check()
	}
	values, err := Read(op, value)
	if err != nil {
		return nil, err
	}
	return op.Foreign(values.Data, values.DType, values.DType, values.Shape)
}

// Operand is Array, except that a number stays one.
func Operand(op *engine.Op, value any) (engine.Operand, error) {
	if a, ok := value.(*engine.Array); ok {
		return engine.Operand{Array: a}, a.Check()
	}
	if number, ok := Number(value); ok {
		return engine.Operand{Number: number}, nil
	}
	a, err := Array(op, value)
	return engine.Operand{Array: a}, err
}

// Written is Operand for what is to be written to an array of dtype t: a Go slice must fit that dtype, and gets it.
func Written(op *engine.Op, value any, t kernel.DType) (engine.Operand, error) {
	_, isArray := value.(*engine.Array)
	if _, isNumber := Number(value); isArray || isNumber {
		return Operand(op, value)
	}
	values, err := Read(op, value)
	if err == nil {
		err = values.CheckFit(t)
	}
	if err != nil {
		return engine.Operand{}, err
	}
	a, err := op.Foreign(values.Data, values.DType, t, values.Shape)
	return engine.Operand{Array: a}, err
}
