package xarray

import (
	"github.com/xrepl-go/xrepl/internal/algo/indexing"
	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/tasks"
)

// Set writes a number, a Go slice or an array, broadcast to a's shape. It may overlap a. It returns a.
//
// Unlike NumPy, it refuses complex values for a real dtype, as do the other writes, From, Full and Float64s.
// AsType and Real drop the imaginary part.
func (a *Array) Set(value any) *Array {
	return a.write("Set", value, func(op *engine.Op, target *engine.Array, value engine.Operand) error {
		e, err := engine.Value(value, target.DType(), target.Shape())
		if err != nil {
			return err
		}
		return op.Write(target, e)
	})
}

// SetWhere is a[mask] = value, where value broadcasts to the shape of a.Filter(mask). It returns a.
func (a *Array) SetWhere(mask *Array, value any) *Array {
	selected := mask.inner("SetWhere")
	return a.write("SetWhere", value, func(op *engine.Op, target *engine.Array, value engine.Operand) error {
		return indexing.SetWhere(op, target, selected, value)
	})
}

// Put is a[index] = values, along axis 0 by default. The index is as for Take; of repeats, the last
// wins. It returns a.
func (a *Array) Put(index, values any, axis ...int) *Array {
	index, along := argument("Put", index), optional("Put", "axis", axis, 0)
	return a.write("Put", values, func(op *engine.Op, target *engine.Array, values engine.Operand) error {
		rows, err := call.Array(op, index)
		if err != nil {
			return err
		}
		return indexing.Put(op, target, rows, values, along)
	})
}

// write is modify for an operation that writes a value, which must fit a's dtype.
func (a *Array) write(name string, value any, run func(*engine.Op, *engine.Array, engine.Operand) error) *Array {
	value = argument(name, value)
	return a.modify(name, func(op *engine.Op, target *engine.Array) error {
		operand, err := call.Written(op, value, target.DType())
		if err != nil {
			return err
		}
		return run(op, target, operand)
	})
}

// modify runs an operation that writes a, where the calling task writes it, and returns a.
func (a *Array) modify(name string, run func(op *engine.Op, target *engine.Array) error) *Array {
	target := tasks.Target(a.inner(name))
	check(name, target.Writable())
	check(name, engine.Do(name, func(op *engine.Op) error {
		op.WillWrite(target)
		return run(op, target)
	}))
	return a
}
