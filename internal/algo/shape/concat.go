package shape

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

var errNoArrays = errors.New("there are no arrays to join")

// Concat returns the arrays joined along an axis, in the dtype that they promote to.
func Concat(op *engine.Op, arrays []*engine.Array, axis int) (*engine.Array, error) {
	patches, shape, err := lineUp("array", arrays, axis)
	if err != nil {
		return nil, err
	}
	if err := op.Settle(arrays...); err != nil {
		return nil, err
	}
	f := joinedForm(op, arrays, shape)
	f.DType = promoted(arrays)
	for i := range patches {
		patches[i].computed = patches[i].DType() != f.DType
	}
	return paste(op, f, patches)
}

// Stack returns arrays of one shape joined along a new axis.
func Stack(op *engine.Op, arrays []*engine.Array, axis int) (_ *engine.Array, err error) {
	layers := make([]*engine.Array, len(arrays))
	for i, a := range arrays {
		if !slices.Equal(a.Shape(), arrays[0].Shape()) {
			return nil, fmt.Errorf("array %d has shape %v and array 0 has %v, which must be equal", i, a.Shape(), arrays[0].Shape())
		}
		if layers[i], err = a.Viewed(func(v plan.View) (plan.View, error) { return v.ExpandDims(axis) }); err != nil {
			return nil, err
		}
	}
	return Concat(op, layers, axis)
}

// lineUp lays arrays end to end along an axis, and returns the shape that they fill. Its errors call them noun.
func lineUp(noun string, arrays []*engine.Array, axis int) (patches []patch, shape []int, err error) {
	if len(arrays) == 0 {
		return nil, nil, errNoArrays
	}
	first := arrays[0].Shape()
	if len(first) == 0 {
		return nil, nil, fmt.Errorf("%s 0 has no axes to be joined along; use Stack", noun)
	}
	if axis, err = plan.AxisOf(axis, first); err != nil {
		return nil, nil, err
	}
	shape = slices.Clone(first)
	shape[axis] = 0
	for i, a := range arrays {
		own := a.Shape()
		if len(own) != len(first) || !slices.Equal(own[:axis], first[:axis]) || !slices.Equal(own[axis+1:], first[axis+1:]) {
			return nil, nil, fmt.Errorf("%s %d has shape %v and %[1]s 0 has %[4]v, which may differ only on axis %d", noun, i, own, first, axis)
		}
		at := shape[axis]
		shape[axis] = min(at+own[axis], 2*plan.MaxElements)
		patches = append(patches, patch{Array: a, region: plan.Whole(own).With(axis, plan.Span(at, at+own[axis]))})
	}
	return patches, shape, plan.CheckShape(shape)
}

func promoted(arrays []*engine.Array) kernel.DType {
	types := make([]kernel.DType, len(arrays))
	for i, a := range arrays {
		types[i] = a.DType()
	}
	return kernel.PromoteAll(types)
}

// joinedForm says where joined arrays lie: as the largest split one does; else on the devices of those
// that lie on one; else as the first, which is replicated. Empty arrays have no say beside others.
func joinedForm(op *engine.Op, arrays []*engine.Array, shape []int) engine.Form {
	var forms []engine.Form
	var singles plan.Placement
	largest := -1
	for _, a := range arrays {
		if a.Size() == 0 && plan.Size(shape) > 0 {
			continue
		}
		f := a.Form()
		if len(f.Homes) == 1 {
			singles = append(singles, f.Homes[0])
		} else if f.Homes.IsSplit(f.Shape) && (largest < 0 || a.Size() > plan.Size(forms[largest].Shape)) {
			largest = len(forms)
		}
		forms = append(forms, f)
	}
	if devices := singles.Devices(); largest < 0 && len(devices) > 0 {
		return engine.Form{Shape: shape, Homes: plan.SplitEvenly(shape, 0, devices), Hint: forms[0].Hint}
	}
	return resized(op, forms[max(largest, 0)], shape)
}
