package xarray

import (
	"errors"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Range is the slice Start:Stop:Step of one axis.
type Range struct{ Start, Stop, Step int }

// End is an open bound: R(2, End) is "2:", and R(End, End, -1) is "::-1".
const End = 1<<63 - 1

// R is start:stop or start:stop:step.
func R(start, stop int, step ...int) Range {
	return Range{start, stop, optional("R", "step", step, 1)}
}

// Slice returns a view, and moves nothing. Each item is an integer, a Range, or a NumPy index such as
// "1:-1, ::2", "..., 0" or ":, None". Integers alone give a view without axes.
func (a *Array) Slice(index ...any) *Array {
	var items []plan.Item
	for _, given := range index {
		more, err := indexItems(given)
		check("Slice", err)
		items = append(items, more...)
	}
	view, err := a.inner("Slice").Index(items...)
	check("Slice", err)
	return (*Array)(view)
}

func indexItems(given any) ([]plan.Item, error) {
	switch v := given.(type) {
	case string:
		return plan.ParseIndex(v)
	case Range:
		return []plan.Item{{Kind: plan.Slice, Start: v.Start, Stop: v.Stop, Step: v.Step}}, nil
	case []Range: // a block's Ranges
		var items []plan.Item
		for _, r := range v {
			items = append(items, plan.Item{Kind: plan.Slice, Start: r.Start, Stop: r.Stop, Step: r.Step})
		}
		return items, nil
	case *Array, []int, []bool:
		return nil, errors.New("an array or a slice gives no view; use Take for indices, and Filter for a mask")
	}
	number, ok := call.Number(given)
	if !ok || !number.Type.IsInteger() || !engine.Holds(kernel.Int64, number) {
		return nil, fmt.Errorf("%.40s (%T) is not an int, a Range or a NumPy index", fmt.Sprint(given), given)
	}
	return []plan.Item{{Kind: plan.Pick, Start: int(number.Int64())}}, nil
}

// T returns a view with the axes reversed.
func (a *Array) T() *Array { return a.transpose("T", nil) }

// Transpose returns a view whose axis i is a's axis axes[i]. Without axes, it reverses them.
func (a *Array) Transpose(axes ...int) *Array { return a.transpose("Transpose", axes) }

func (a *Array) transpose(name string, axes []int) *Array {
	view, err := a.inner(name).Transpose(axes)
	check(name, err)
	return (*Array)(view)
}

// ExpandDims returns a view with a new axis of length 1, which is that axis of the result.
func (a *Array) ExpandDims(axis int) *Array {
	return a.viewed("ExpandDims", func(v plan.View) (plan.View, error) { return v.ExpandDims(axis) })
}

// Squeeze returns a view without some axes, which must have length 1. By default it drops all that have.
func (a *Array) Squeeze(axes ...int) *Array {
	return a.viewed("Squeeze", func(v plan.View) (plan.View, error) { return v.Squeeze(axes) })
}

// Flip returns a view with some axes reversed; by default, all.
func (a *Array) Flip(axes ...int) *Array {
	return a.viewed("Flip", func(v plan.View) (plan.View, error) { return v.Flip(axes) })
}

var errBroadcast = errors.New("a view from BroadcastTo cannot be written, since its elements may repeat; write to its Copy, or to the array that it shows")

// BroadcastTo returns a view of a stretched to a shape. Writing to it, or to a view of it, is an error.
func (a *Array) BroadcastTo(shape ...int) *Array {
	view := a.viewed("BroadcastTo", func(v plan.View) (plan.View, error) { return v.Stretch(shape) })
	return (*Array)((*engine.Array)(view).ReadOnly(errBroadcast))
}

func (a *Array) viewed(name string, change func(plan.View) (plan.View, error)) *Array {
	view, err := a.inner(name).Viewed(change)
	check(name, err)
	return (*Array)(view)
}
