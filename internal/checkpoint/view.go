package checkpoint

import (
	"errors"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

func viewOf(storage int, aspect engine.Aspect) view {
	v := view{Storage: storage, Origin: append([]int{}, aspect.View.Origin...), Axes: []axis{}, Block: unless(aspect.Block-1, -1)}
	for _, a := range aspect.View.Axes {
		v.Axes = append(v.Axes, axis{unless(a.Base, plan.NoAxis), a.Step, a.Len})
	}
	if aspect.Local {
		v.Device = &aspect.Device
	}
	return v
}

// of returns the view of a restored storage. It is one of a single block only if that block still has all of it.
func (v view) of(base *engine.Array, readOnly string, devices int) (*engine.Array, error) {
	aspect := engine.Aspect{View: plan.View{Origin: v.Origin, Axes: []plan.Axis{}}}
	for _, a := range v.Axes {
		aspect.View.Axes = append(aspect.View.Axes, plan.Axis{Base: orElse(a.Along, plan.NoAxis), Step: a.Step, Len: a.Length})
	}
	if !fits(aspect.View, base.Shape()) {
		return nil, damaged("a view reaches outside its array of shape %v", base.Shape())
	}
	homes, block := base.Homes(), orElse(v.Block, -1)
	if block >= 0 && block < len(homes) && (aspect.View.Size() == 0 || homes[block].Region.Contains(aspect.View.Shown())) {
		aspect.Block = block + 1
	}
	if v.Device != nil {
		aspect.Local, aspect.Device = true, standIn(*v.Device, devices)
	}
	if readOnly != "" {
		aspect.Refusal = errors.New(readOnly)
	}
	return base.WithAspect(aspect), nil
}

// fits reports whether a view shows nothing but elements of a shape.
func fits(v plan.View, shape []int) bool {
	if len(v.Origin) != len(shape) || plan.CheckShape(v.Shape()) != nil {
		return false
	}
	empty := v.Size() == 0
	for i, a := range v.Axes {
		if a.Base == plan.NoAxis {
			continue
		}
		twice := slices.ContainsFunc(v.Axes[:i], func(b plan.Axis) bool { return b.Base == a.Base })
		if a.Base < 0 || a.Base >= len(shape) || a.Step == 0 || twice {
			return false
		}
		room := shape[a.Base] - 1 - v.Origin[a.Base]
		if a.Step < 0 {
			room = -v.Origin[a.Base]
		}
		if !empty && a.Len-1 > room/a.Step {
			return false
		}
	}
	return empty || slices.EqualFunc(v.Origin, shape, func(first, length int) bool { return 0 <= first && first < length })
}
