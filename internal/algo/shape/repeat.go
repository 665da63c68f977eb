package shape

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Roll returns a with its elements shifted along an axis, and those that leave at one end entering at the other.
func Roll(op *engine.Op, a *engine.Array, shift, axis int) (*engine.Array, error) {
	f := a.Form()
	axis, err := plan.AxisOf(axis, f.Shape)
	if err != nil {
		return nil, err
	}
	patterns := unchanged(f.Shape)
	if length := f.Shape[axis]; length > 0 {
		patterns[axis] = pattern{once(shift, length).forever(length)}
	}
	return weave(op, a, f, patterns, plan.Whole(f.Shape))
}

// Tile returns a repeated along each axis. The shorter of its shape and the repeats begins with ones.
func Tile(op *engine.Op, a *engine.Array, repeats []int) (*engine.Array, error) {
	if slices.ContainsFunc(repeats, func(times int) bool { return times < 0 }) {
		return nil, fmt.Errorf("the repeats %v must not be negative", repeats)
	}
	rank := max(len(repeats), a.NDim())
	old, times := afterOnes(a.Shape(), rank), afterOnes(repeats, rank)
	shape, patterns := slices.Clone(old), unchanged(old)
	for axis, length := range old {
		if length > 0 && times[axis] > plan.MaxElements/length {
			return nil, fmt.Errorf("shape %v repeated %v times is too large: its size overflows the limit of 2^58 elements", a.Shape(), repeats)
		}
		shape[axis], patterns[axis][0].times = length*times[axis], times[axis]
	}
	if err := plan.CheckShape(shape); err != nil {
		return nil, err
	}
	a = a.Spread(old, rank-a.NDim())
	return weave(op, a, resized(op, a.Form(), shape), patterns, plan.Whole(shape))
}

// afterOnes returns the numbers with ones in front, up to that many in all.
func afterOnes(numbers []int, rank int) []int {
	return append(slices.Repeat([]int{1}, rank-len(numbers)), numbers...)
}
