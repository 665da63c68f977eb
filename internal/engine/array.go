package engine

import (
	"errors"
	"fmt"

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

// Foreign reports whether the array stands for a Go slice, and so lies nowhere that a result should follow.
func (a *Array) Foreign() bool { return a.base.foreign }

func (a *Array) seenAs(v plan.View) *Array { return &Array{a.base, v, a.scope} }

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

// blocks returns the array's actual blocks, and the base's block that each is a part of.
func (a *Array) blocks() (plan.Placement, []int) {
	if a.local {
		return a.Homes(), []int{0}
	}
	if a.only == 0 {
		return a.base.Homes.Seen(a.view, a.base.Shape)
	}
	home := plan.Home{Device: a.base.Homes[a.only-1].Device, Region: plan.Whole(a.Shape())}
	return plan.Placement{home}, []int{a.only - 1}
}

// Homes says where a write to a goes, in a's indices: to every home of its elements, unless a is local.
func (a *Array) Homes() plan.Placement {
	if a.local {
		return plan.Placement{{Device: a.device, Region: plan.Whole(a.Shape())}}
	}
	if a.view.IsIdentity(a.base.Shape) {
		return a.base.Homes
	}
	homes, _ := a.base.Homes.Seen(a.view, a.base.Shape)
	return homes
}

// Form returns the array's dtype, its shape and its actual blocks.
func (a *Array) Form() Form {
	homes := a.actualHomes()
	return Form{DType: a.DType(), Shape: a.Shape(), Homes: homes, Hint: a.hint(homes), Order: a.view.Order(a.base.Order)}
}

// actualHomes is blocks without their origins.
func (a *Array) actualHomes() plan.Placement {
	if a.only == 0 {
		return a.Homes()
	}
	homes, _ := a.blocks()
	return homes
}

func (a *Array) hint(homes plan.Placement) plan.Layout {
	if a.only != 0 || a.local {
		return plan.On(homes[0].Device)
	}
	return a.base.Hint
}

// lengths is Shape in a slice that must not be changed.
func (a *Array) lengths() []int {
	if a.view.HasShape(a.base.Shape) {
		return a.base.Shape
	}
	return a.Shape()
}

// Operand returns where the form lies, for planning.
func (f Form) Operand() plan.Operand { return plan.Operand{Shape: f.Shape, Homes: f.Homes} }

// Place returns the form of a new array in a layout. It refuses one that no device could ever hold.
func (op *Op) Place(t kernel.DType, shape []int, l plan.Layout) (Form, error) {
	if err := plan.CheckShape(shape); err != nil {
		return Form{}, err
	}
	homes, err := l.Place(shape, op.NumDevices())
	if err != nil {
		return Form{}, err
	}
	order, err := l.MemoryOrder(shape)
	if err != nil {
		return Form{}, err
	}
	f := Form{DType: t, Shape: shape, Homes: homes, Hint: l, Order: order}
	return f, op.checkLimits(f)
}

// Layout returns the layout that reproduces a's actual blocks.
func (op *Op) Layout(a *Array) plan.Layout {
	f := a.Form()
	return plan.Describe(f.Operand(), op.NumDevices(), f.Hint).InOrder(f.Order)
}

// Block returns the view of one block: of a partial array, that block's own contribution.
func (op *Op) Block(a *Array, i int) (*Array, error) {
	homes, from := a.blocks()
	if i < -len(homes) || i >= len(homes) {
		return nil, fmt.Errorf("there is no block %d: the array has %d", i, len(homes))
	}
	i = (i + len(homes)) % len(homes)
	return a.block(homes[i], from[i]), nil
}

// Blocks computes and combines a, and returns what Block gives for each of its blocks.
func (op *Op) Blocks(a *Array) ([]*Array, error) {
	if err := op.Settle(a); err != nil {
		return nil, err
	}
	homes, from := a.blocks()
	blocks := make([]*Array, len(homes))
	for i, home := range homes {
		blocks[i] = a.block(home, from[i])
	}
	return blocks, nil
}

// block returns the view of a home of a, which is a part of that block of its base.
func (a *Array) block(home plan.Home, from int) *Array {
	view := a.view.Part(home.Region)
	switch {
	case a.local:
		return a
	case a.base.partial != nil:
		return &Array{a.base.partial.parts[from].base, view, scope{only: 1, refusal: a.refusal}}
	}
	return &Array{a.base, view, scope{only: from + 1, refusal: a.refusal}}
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
