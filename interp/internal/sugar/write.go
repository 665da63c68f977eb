package sugar

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/tasks"
	"github.com/xrepl-go/xrepl/xarray"
)

// Target is the left side of a write. As in Go, its index is checked only once the right side is known.
type Target struct {
	array *xarray.Array
	items []any
	Value any // for AssignAll
}

// At returns a[items] as a target, or all of a if there are no items.
func At(a *xarray.Array, items ...any) *Target { return &Target{array: a, items: items} }

// Assign is target = value.
func Assign(target *Target, value any) { choose(target.array, target.items).write(value) }

// Keep stores a target, and returns it.
func Keep(slot **Target, target *Target) *Target {
	*slot = target
	return target
}

// AssignAll writes the targets' values from left to right, as they were before the first write.
func AssignAll(targets ...*Target) {
	selections := make([]selection, len(targets))
	for i, target := range targets {
		selections[i] = choose(target.array, target.items)
		if a, ok := target.Value.(*xarray.Array); ok && slices.ContainsFunc(targets[:i], func(t *Target) bool { return shares(t.array, a) }) {
			target.Value = a.Copy()
		}
	}
	for i, s := range selections {
		s.write(targets[i].Value)
	}
}

func shares(a, b *xarray.Array) bool {
	return b != nil && (*engine.Array)(a).SameBase((*engine.Array)(b))
}

func (s selection) write(value any) {
	switch _, number := call.Number(value); {
	case s.index != nil:
		s.view.Put(s.index, value, s.axis)
	case s.mask == nil:
		s.view.Set(value)
	case s.axis == 0 || number:
		s.view.SetWhere(s.mask, value)
	default:
		// The value broadcasts to what read gives, whose axes are in another order than Filter's.
		values := asArray(value)
		missing := s.view.NDim() - s.mask.NDim() + 1 - values.NDim()
		values = values.Slice(slices.Repeat([]any{string(None)}, max(missing, 0))...)
		s.view.SetWhere(s.mask, toFront(values, s.axis-min(missing, 0), 1))
	}
}

// Update is target operator= value.
func Update(target *Target, operator string, value any) {
	s := selection{view: target.array}
	if len(target.items) > 0 {
		s = choose(target.array, target.items)
	}
	part := s.read()
	switch operator {
	case "&^":
		update(part, kernel.Xor, xarray.And(part, value))
	case "@":
		matMulInPlace(part, value)
	default:
		update(part, operators[operator].row, value)
	}
	if part != s.view {
		s.write(part)
	}
}

func update(a *xarray.Array, row *kernel.Op, value any) {
	switch given := value.(type) {
	case *xarray.Array:
		value = (*engine.Array)(given)
	case xarray.DType, xarray.State:
		fail(row.Name, fmt.Errorf("%v is not a number, a slice or an array", given))
	}
	err := engine.Do(row.Name, func(op *engine.Op) error {
		operand, err := call.Operand(op, value)
		if err != nil {
			return err
		}
		if err := (*engine.Array)(a).Check(); err != nil {
			return err
		}
		return op.Update(tasks.Target((*engine.Array)(a)), row, operand)
	})
	if err != nil {
		fail(row.Name, err)
	}
}
