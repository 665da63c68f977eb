package plan

import (
	"fmt"
	"slices"
)

// ExpandDims returns the view with a new axis of length 1, which is that axis of the result.
func (v View) ExpandDims(axis int) (View, error) {
	rank := len(v.Axes) + 1
	if axis < -rank || axis >= rank {
		return View{}, fmt.Errorf("axis %d is out of range for a new axis of shape %v", axis, v.Shape())
	}
	v.Axes = slices.Insert(slices.Clone(v.Axes), modulo(axis, rank), Axis{NoAxis, 1, 1})
	return v, CheckShape(v.Shape())
}

// Squeeze returns the view without some axes of length 1; if none is named, without all of them.
func (v View) Squeeze(axes []int) (View, error) {
	named, err := AxesOf(axes, v.Shape())
	if err != nil {
		return View{}, err
	}
	kept := []Axis{}
	for i, axis := range v.Axes {
		switch chosen := slices.Contains(named, i); {
		case chosen && axis.Len != 1:
			return View{}, fmt.Errorf("axis %d of shape %v has length %d, not 1", i, v.Shape(), axis.Len)
		case !chosen && (len(named) > 0 || axis.Len != 1):
			kept = append(kept, axis)
		}
	}
	return View{kept, v.Origin}, nil
}

// Flip returns the view with some axes reversed; if none is named, with all of them.
func (v View) Flip(axes []int) (View, error) {
	named, err := AxesOf(axes, v.Shape())
	if err != nil {
		return View{}, err
	}
	outer := Identity(v.Shape())
	for i, axis := range v.Axes {
		if axis.Len > 1 && (len(named) == 0 || slices.Contains(named, i)) {
			outer.Axes[i].Step, outer.Origin[i] = -1, axis.Len-1
		}
	}
	return v.Through(outer), nil
}

// Stretch is BroadcastTo for a shape that has not been checked.
func (v View) Stretch(shape []int) (View, error) {
	if err := CheckShape(shape); err != nil {
		return View{}, err
	}
	if both, err := Broadcast(v.Shape(), shape); err != nil || !slices.Equal(both, shape) {
		return View{}, fmt.Errorf("shape %v does not broadcast to shape %v", v.Shape(), shape)
	}
	return v.BroadcastTo(shape), nil
}
