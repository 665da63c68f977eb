package shape

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// resized returns the form with other lengths. A split axis whose length changes is split afresh.
func resized(op *engine.Op, f engine.Form, shape []int) engine.Form {
	old, from := f.Operand(), intmath.Counting(len(shape))
	var recut []int
	for axis, length := range old.Shape {
		if length != shape[axis] {
			from[axis] = plan.NoAxis
			if old.Homes.Splits(axis, length) {
				recut = append(recut, axis)
			}
		}
	}
	f.Shape = shape
	if recut == nil {
		f.Homes = old.Carried(from, shape, 0)
		return f
	}
	f.Homes = old.Carried(from, shape, recut[0])
	before, _ := f.Hint.Place(old.Shape, op.NumDevices())
	if after, err := f.Hint.Place(shape, op.NumDevices()); err == nil && before.Equal(old.Homes) {
		f.Homes = after
	} else if len(f.Homes.Devices()) < len(old.Homes.Devices()) { // a grid has lost a dimension
		if grid, ok := scaled(old, shape); ok {
			f.Homes = grid
		}
	}
	return f
}

// scaled returns blocks whose bounds keep their proportions in another shape, unless one is strided where that differs.
func scaled(old plan.Operand, shape []int) (homes plan.Placement, ok bool) {
	for _, home := range old.Homes {
		region := slices.Clone(home.Region)
		for axis, along := range region {
			from, to := old.Shape[axis], shape[axis]
			if from == to {
				continue
			}
			if along.Step > 1 || from == 0 {
				return nil, false
			}
			start, _ := intmath.MulDiv(to, min(along.Start, from), from)
			stop, _ := intmath.MulDiv(to, along.StopWithin(from), from)
			region[axis] = plan.Span(start, stop)
		}
		homes = append(homes, plan.Home{Device: home.Device, Region: region})
	}
	return homes, true
}
