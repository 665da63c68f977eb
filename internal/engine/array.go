package engine

import (
	"errors"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Array is a view of a storage. It never changes, so its shape and its views need no lock.
type Array struct {
	base *handle
	view plan.View
	scope
}

// Check refuses what is not an array.
func (a *Array) Check() error {
	if a == nil || a.base == nil {
		return errors.New("the array is nil")
	}
	if r := a.base.rehearsal; r != nil && r != Rehearsing() {
		return errImaginary
	}
	return nil
}

// DType returns the type of the elements.
func (a *Array) DType() kernel.DType { return a.base.DType }

// Shape returns the lengths of the axes, in a new slice.
func (a *Array) Shape() []int { return a.view.Shape() }

// NDim returns the number of axes.
func (a *Array) NDim() int { return len(a.view.Axes) }

// Size returns the number of elements.
func (a *Array) Size() int { return a.view.Size() }

// Bytes returns the bytes of the elements, each counted once.
func (a *Array) Bytes() int64 { return int64(a.Size() * a.DType().Size()) }

// SameBase reports whether the arrays are views of one storage.
func (a *Array) SameBase(b *Array) bool { return a.base == b.base }

// SameView reports whether the arrays show the same elements in the same order.
func (a *Array) SameView(b *Array) bool { return a.base == b.base && a.view.Equal(b.view) }

// Base returns all of a's storage.
func (a *Array) Base() *Array { return &Array{base: a.base, view: identity(a.base.Shape)} }

// Run returns where a's elements begin among those of its base, if they follow each other there.
func (a *Array) Run() (first int, ok bool) {
	whole := Place{plan.Whole(a.base.Shape), device.Access{Strides: plan.RowMajor(a.base.Shape)}}
	return whole.seen(a.view, a.view.Whole()).Origin(a.lengths())
}

// Foreign reports whether the array stands for a Go slice, and so lies nowhere that a result should follow.
func (a *Array) Foreign() bool { return a.base.foreign }

func (a *Array) seenAs(v plan.View) *Array { return &Array{a.base, v, a.scope} }

// Viewed returns the view of a that change makes of a's own.
func (a *Array) Viewed(change func(plan.View) (plan.View, error)) (*Array, error) {
	v, err := change(a.view)
	return a.seenAs(v), err
}

// Index returns the view that a NumPy index gives.
func (a *Array) Index(items ...plan.Item) (*Array, error) {
	v, err := a.view.Index(items)
	return a.seenAs(v), err
}

// Transpose returns a view with the axes in that order, or reversed.
func (a *Array) Transpose(order []int) (*Array, error) {
	v, err := a.view.Transpose(order)
	return a.seenAs(v), err
}

// Part returns the view of a region.
func (a *Array) Part(r plan.Region) *Array { return a.seenAs(a.view.Part(r)) }

// Spread returns a view of that shape in which a's axes begin at axis first, and the others repeat it.
func (a *Array) Spread(shape []int, first int) *Array {
	outer := plan.View{Axes: make([]plan.Axis, len(shape)), Origin: make([]int, a.NDim())}
	for i, length := range shape {
		outer.Axes[i] = plan.Axis{Base: plan.NoAxis, Step: 1, Len: length}
		if own := i - first; own >= 0 && own < a.NDim() && a.view.Axes[own].Len == length {
			outer.Axes[i].Base = own
		}
	}
	return a.seenAs(a.view.Through(outer))
}

// Fit broadcasts a value to the shape that it is to be written to. As in NumPy, it may have
// more axes than that, if they come first and have length 1.
func (a *Array) Fit(shape []int) (*Array, error) {
	if a.view.HasShape(shape) {
		return a, nil
	}
	own := a.Shape()
	for axis, length := range own {
		if at := axis + len(shape) - len(own); length != 1 && (at < 0 || length != shape[at]) {
			return nil, fmt.Errorf("a value of shape %v does not broadcast to shape %v", own, shape)
		}
	}
	return a.Spread(shape, len(shape)-len(own)), nil
}

// lengths is Shape in a slice that must not be changed.
func (a *Array) lengths() []int {
	if a.view.HasShape(a.base.Shape) {
		return a.base.Shape
	}
	return a.Shape()
}

// MadeAt notes the line of the user's that has made a's storage, unless one is known. An error in
// computing it later names that line.
func (a *Array) MadeAt(line *string) { a.base.origin.CompareAndSwap(nil, line) }

// BytesOn returns the memory that a's storage holds on a device, copies included.
func (a *Array) BytesOn(device int) int64 {
	lock()
	defer process.Unlock()
	return a.base.bytesOn(device)
}
