package shape

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
)

const constant = "constant"

// borders has the pattern of each mode, for an axis of length n with a border of width w at each end.
var borders = map[string]func(n, w int) pattern{
	constant: func(n, w int) pattern { return pattern{once(w, n)} },
	"edge": func(n, w int) pattern {
		before := run{length: 1, step: 1, period: 1, times: w}
		after := run{at: w + n, length: 1, first: n - 1, step: 1, period: 1, times: w}
		return pattern{before, once(w, n), after}
	},
	"wrap": func(n, w int) pattern { return pattern{once(w, n).forever(n)} },
	"reflect": func(n, w int) pattern {
		period, back := max(2*n-2, 1), run{at: w + n, length: max(n-2, 0), first: n - 2, step: -1}
		return pattern{once(w, n).forever(period), back.forever(period)}
	},
}

// Pad returns a with a border at both ends of some axes, or of all. Its elements stay on their devices.
func Pad(op *engine.Op, a *engine.Array, width int, mode string, axes []int) (*engine.Array, error) {
	f := a.Form()
	axes, err := paddedAxes(f.Shape, width, mode, axes)
	if err != nil {
		return nil, err
	}
	patterns, core := unchanged(f.Shape), plan.Whole(f.Shape)
	for _, axis := range axes {
		length := f.Shape[axis]
		f.Shape[axis], f.Homes, patterns[axis] = length+2*width, padded(f.Homes, axis, length, width), borders[mode](length, width)
		core[axis].Start = width
	}
	if mode != constant {
		return weave(op, a, f, patterns, plan.Whole(f.Shape))
	}
	if a.Embeddable(f.Shape) {
		return op.Embed(a, f, core)
	}
	return weave(op, a, f, patterns, core)
}

// paddedAxes checks the arguments of Pad, and returns the axes that grow.
func paddedAxes(shape []int, width int, mode string, named []int) ([]int, error) {
	if borders[mode] == nil {
		return nil, fmt.Errorf(`the mode %.40q is not "constant", "edge", "wrap" or "reflect"`, mode)
	}
	if width < 0 {
		return nil, fmt.Errorf("the width is %d, and must not be negative", width)
	}
	axes, err := plan.AxesOf(named, shape)
	if err != nil || width == 0 {
		return nil, err
	}
	if len(axes) == 0 {
		axes = intmath.Counting(len(shape))
	}
	grown := slices.Clone(shape)
	for _, axis := range axes {
		if shape[axis] == 0 && mode != constant {
			return nil, fmt.Errorf(`axis %d of shape %v is empty, so the mode %q has nothing to repeat; use "constant"`, axis, shape, mode)
		}
		grown[axis] += 2 * min(width, plan.MaxElements)
	}
	return axes, plan.CheckShape(grown)
}

// padded gives each border of an axis to the blocks that have the index beside it.
// A strided block cannot grow by it, so its device gets one more block.
func padded(homes plan.Placement, axis, length, width int) (grown plan.Placement) {
	moved := func(bound int) int {
		switch bound {
		case 0:
			return 0
		case length:
			return length + 2*width
		}
		return bound + width
	}
	for _, home := range homes {
		add := func(along plan.Range) {
			grown = append(grown, plan.Home{Device: home.Device, Region: home.Region.With(axis, along)})
		}
		switch along := home.Region[axis]; {
		case length == 0:
			add(plan.Span(0, 2*width))
		case along.Step == 1:
			add(plan.Span(moved(along.Start), moved(along.Stop())))
		default:
			add(plan.Strided(along.Start+width, along.Step, along.Count))
			if along.Start == 0 {
				add(plan.Span(0, width))
			}
			if along.Last() == length-1 {
				add(plan.Span(length+width, length+2*width))
			}
		}
	}
	if len(grown) > len(homes) {
		return grown.Sorted()
	}
	return grown
}
