package plan

import (
	"fmt"
	"slices"
)

// NoAxis is the Base of an axis that the base lacks: a new or a broadcast one.
const NoAxis = -1

// Axis is one axis of a view.
type Axis struct {
	Base int // the base's axis that it runs along, or NoAxis
	Step int // may be negative; 1 unless Len > 1
	Len  int
}

// View maps the indices of an array to those of its base.
type View struct {
	Axes   []Axis
	Origin []int // the base's index of the first element
}

// Identity returns the view that shows a shape as it is.
func Identity(shape []int) View {
	v := View{make([]Axis, len(shape)), make([]int, len(shape))}
	for axis, length := range shape {
		v.Axes[axis] = Axis{axis, 1, length}
	}
	return v
}

// Shape returns the lengths of the view's axes.
func (v View) Shape() []int {
	shape := make([]int, len(v.Axes))
	for i, axis := range v.Axes {
		shape[i] = axis.Len
	}
	return shape
}

// Equal reports whether the views map every index alike, and have the same form.
func (v View) Equal(w View) bool {
	return slices.Equal(v.Axes, w.Axes) && slices.Equal(v.Origin, w.Origin)
}

// IsIdentity reports whether v shows a base of that shape as it is.
func (v View) IsIdentity(base []int) bool {
	if len(v.Axes) != len(base) {
		return false
	}
	for i, axis := range v.Axes {
		if axis != (Axis{i, 1, base[i]}) || v.Origin[i] != 0 {
			return false
		}
	}
	return true
}

// HasShape reports whether the view's axes have those lengths.
func (v View) HasShape(shape []int) bool {
	return slices.EqualFunc(v.Axes, shape, func(axis Axis, length int) bool { return axis.Len == length })
}

// Size returns the number of the view's indices.
func (v View) Size() int {
	size := 1
	for _, axis := range v.Axes {
		size *= axis.Len
	}
	return size
}

// UsualAxes is the rank up to which a region that lasts for one call is worth keeping on the stack.
const UsualAxes = 4

// appendWhole appends the region of all of the view's own indices.
func (v View) appendWhole(r Region) Region {
	for _, axis := range v.Axes {
		r = append(r, Span(0, axis.Len))
	}
	return r
}

// Whole returns the region of all of the view's own indices.
func (v View) Whole() Region { return v.appendWhole(make(Region, 0, len(v.Axes))) }

// Shown returns the base's elements that the view shows.
func (v View) Shown() Region { return v.ShownIn(make(Region, 0, len(v.Origin))) }

// ShownIn is Shown in the memory of room, as far as that goes.
func (v View) ShownIn(room Region) Region {
	return v.ImageIn(room, v.appendWhole(make(Region, 0, UsualAxes)))
}

// ShowsAll reports whether the view shows every element of a base of that shape.
func (v View) ShowsAll(base []int) bool {
	shown := v.ShownIn(make(Region, 0, UsualAxes))
	return slices.EqualFunc(shown, base, func(along Range, length int) bool { return along == Span(0, length) })
}

// Image returns the base's elements that a region of the view shows.
func (v View) Image(r Region) Region { return v.ImageIn(make(Region, 0, len(v.Origin)), r) }

// ImageIn is Image in the memory of room, as far as that goes.
func (v View) ImageIn(room, r Region) Region {
	image := room[:0]
	for _, origin := range v.Origin {
		image = append(image, Span(origin, origin+1))
	}
	for i, axis := range v.Axes {
		if axis.Base != NoAxis {
			image[axis.Base] = Strided(v.Origin[axis.Base]+axis.Step*r[i].Start, axis.Step*r[i].Step, r[i].Count)
		}
	}
	if len(image) > 0 && r.Empty() && !image.Empty() {
		image[0] = Span(0, 0)
	}
	return image
}

// Preimage returns the part of within, a region of the view, that shows elements of base.
func (v View) Preimage(base, within Region) (Region, bool) {
	common := v.ImageIn(make(Region, 0, UsualAxes), within)
	if within.Empty() || !common.Overlaps(base) {
		return nil, false
	}
	for axis, along := range base {
		common[axis] = common[axis].Intersect(along)
	}
	return v.pullBack(common, within), true
}

// pullBack numbers elements of the image as the view does. New axes are taken from within.
func (v View) pullBack(image, within Region) Region {
	r := make(Region, len(within))
	copy(r, within)
	for i, axis := range v.Axes {
		if axis.Base == NoAxis {
			continue
		}
		along := image[axis.Base]
		r[i] = Strided((along.Start-v.Origin[axis.Base])/axis.Step, along.Step/axis.Step, along.Count)
		if along.Count == 0 && axis.Step < 0 {
			r[i].Start = min(r[i].Start+1, axis.Len) // an empty range lies before its start, in either direction
		}
	}
	return r
}

// Through returns the view of v's base that shows what outer, a view of v, shows.
func (v View) Through(outer View) View {
	if v.keeps(outer) {
		return v
	}
	both := View{make([]Axis, len(outer.Axes)), slices.Clone(v.Origin)}
	for i, axis := range v.Axes {
		if axis.Base != NoAxis {
			both.Origin[axis.Base] += axis.Step * outer.Origin[i]
		}
	}
	for i, axis := range outer.Axes {
		both.Axes[i] = Axis{NoAxis, 1, axis.Len}
		if axis.Base != NoAxis && v.Axes[axis.Base].Base != NoAxis {
			inner := v.Axes[axis.Base]
			both.Axes[i].Base = inner.Base
			if axis.Len > 1 {
				both.Axes[i].Step = inner.Step * axis.Step
			}
		}
	}
	return both
}

// keeps reports whether outer shows v as it is.
func (v View) keeps(outer View) bool {
	if len(outer.Axes) != len(v.Axes) {
		return false
	}
	for i, axis := range outer.Axes {
		if axis != (Axis{i, 1, v.Axes[i].Len}) || outer.Origin[i] != 0 {
			return false
		}
	}
	return true
}

// Part returns the view of one region of v.
func (v View) Part(r Region) View {
	part := Identity(r.Shape())
	for axis, along := range r {
		part.Axes[axis].Step, part.Origin[axis] = along.Step, along.Start
	}
	return v.Through(part)
}

// BroadcastTo stretches the view to a shape, to which its own must broadcast.
func (v View) BroadcastTo(shape []int) View {
	if v.HasShape(shape) {
		return v
	}
	axes := make([]Axis, len(shape))
	for i, length := range shape {
		axes[i] = Axis{NoAxis, 1, length}
		if own := i - len(shape) + len(v.Axes); own >= 0 && v.Axes[own].Len == length {
			axes[i] = v.Axes[own]
		}
	}
	return View{axes, v.Origin}
}

// Transpose permutes the axes; without any, it reverses them.
func (v View) Transpose(order []int) (View, error) {
	axes := slices.Clone(v.Axes)
	if len(order) == 0 {
		slices.Reverse(axes)
		return View{axes, v.Origin}, nil
	}
	if len(order) != len(axes) {
		return View{}, fmt.Errorf("axes %v do not name each axis of shape %v once", order, v.Shape())
	}
	order, err := AxesOf(order, v.Shape())
	if err != nil {
		return View{}, err
	}
	for i, from := range order {
		axes[i] = v.Axes[from]
	}
	return View{axes, v.Origin}, nil
}

// AddressIn says where box, a region of the view, lies in a buffer that holds extent, a region of the base, with the
// given strides. It returns the offset of the box's first element, and writes a stride for each of its axes over boxStrides.
func (v View) AddressIn(boxStrides []int, box, extent Region, strides []int) (offset int) {
	first := append(make([]int, 0, UsualAxes), v.Origin...)
	for i, axis := range v.Axes {
		boxStrides[i] = 0
		if axis.Base == NoAxis {
			continue
		}
		first[axis.Base] += axis.Step * box[i].Start
		if box[i].Count > 1 {
			boxStrides[i] = extent[axis.Base].Steps(axis.Step*box[i].Step) * strides[axis.Base]
		}
	}
	for base, along := range extent {
		offset += along.Steps(first[base]-along.Start) * strides[base]
	}
	return offset
}
