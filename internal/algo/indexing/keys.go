package indexing

import (
	"errors"
	"fmt"
	"math"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// check refuses an index that is not of integers, and names its first value that an axis lacks.
func check(op *engine.Op, index *engine.Array, axis, length int) error {
	if err := prepare(op, index); err != nil {
		return err
	}
	return checkRange(op, index, axis, length)
}

// prepare refuses an index that is not of integers, and readies any other to be read.
func prepare(op *engine.Op, index *engine.Array) error {
	if index.DType() == kernel.Bool {
		return errors.New("the index is of bools; for a mask, use Filter or SetWhere")
	}
	if !index.DType().IsInteger() {
		return fmt.Errorf("the index is of %v, not of integers; convert it with AsType", index.DType())
	}
	return op.Prepare(index)
}

// checkRange refuses an index with a value that the axis lacks, and names the first.
func checkRange(op *engine.Op, index *engine.Array, axis, length int) error {
	if index.Size() == 0 {
		return nil
	}
	shape, value := index.Shape(), engine.Read(index)
	bad := engine.Apply(kernel.Or, engine.Apply(kernel.Lt, value, engine.Integer(-length)), engine.Apply(kernel.Ge, value, engine.Integer(length)))
	where := engine.Apply(kernel.Where, bad, engine.Position(shape, plan.RowMajor(shape)), engine.Integer(math.MaxInt))
	first, err := op.Verdict(index.Form(), where, kernel.Min)
	if errors.Is(err, engine.ErrDataDecides) { // a plan takes the index to be good
		return nil
	}
	if err != nil || first.Int64() == math.MaxInt {
		return err
	}
	culprit, err := op.Item(index.Part(plan.Whole(shape).Slab(int(first.Int64()), 1)), exchange.Overhead)
	if err != nil {
		return err
	}
	if culprit.Type == kernel.Uint64 {
		return plan.OutOfRange(culprit.Uint64(), axis, length)
	}
	return plan.OutOfRange(culprit.Int64(), axis, length)
}

// fromFront returns checked indices with the negative ones counted from the end.
func fromFront(index *engine.Array, length int) *engine.Expr {
	value := engine.Read(index).Cast(kernel.Int64)
	if index.DType().Kind() == kernel.KindUnsigned {
		return value
	}
	negative := engine.Apply(kernel.Lt, value, engine.Integer(0))
	return engine.Apply(kernel.Where, negative, engine.Apply(kernel.Add, value, engine.Integer(length)), value)
}

// keysOf computes a region of an index or a mask, whose shape is given, as a dense vector on a device.
func keysOf(op *engine.Op, s *engine.Step, value *engine.Expr, shape []int, region plan.Region, on int) engine.Place {
	keys := s.Temporary(on, value.DType().Size(), region)
	s.Run(engine.Job{Shape: shape, Value: value, Targets: []engine.Place{keys}, Why: op.Purpose(exchange.Overhead)})
	keys, _ = flatten(keys, 0, len(region))
	return keys
}

// CheckIndex refuses a bad index of a's rows. It returns the axis counted from the front, and the shape of the rows that the index names.
func CheckIndex(op *engine.Op, a, index *engine.Array, axis int) (int, []int, error) {
	axis, shape, err := takenShape(a, index, axis)
	if err != nil {
		return 0, nil, err
	}
	return axis, shape, check(op, index, axis, a.Shape()[axis])
}
