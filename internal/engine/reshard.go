package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Reshard returns a copy of a that lies as f says. Only the elements that a device lacks move, and
// they go straight into the result.
func (op *Op) Reshard(a *Array, f Form) (*Array, error) {
	if a.base.partial != nil {
		return op.combined(a, f, exchange.Elements)
	}
	return op.rearrange(a, f, func(home Place) []Place { return []Place{home} })
}

// rearrange copies a into a new array. sources says where in a home which of a's elements belong.
func (op *Op) rearrange(a *Array, f Form, sources func(home Place) []Place) (result *Array, err error) {
	if err := op.Settle(a); err != nil {
		return nil, err
	}
	err = op.Step(func(s *Step) error {
		var homes []Place
		var portions []Portion
		result, homes = s.NewArray(f)
		for _, home := range homes {
			if !home.Extent.Empty() {
				portions = append(portions, portionsOf(a, sources(home))...)
			}
		}
		s.Deliver(portions)
		return nil
	})
	return result, err
}

// Reshape returns a's elements in another shape, in which one length may be -1.
func (op *Op) Reshape(a *Array, shape []int) (*Array, error) {
	old := a.Form()
	shape, err := plan.Reshaped(old.Shape, shape)
	if err != nil {
		return nil, err
	}
	from := plan.SurvivingAxes(old.Shape, shape)
	f := Form{DType: old.DType, Shape: shape, Homes: old.Operand().Carried(from, shape, 0), Hint: old.Hint}
	return op.rearrange(a, f, func(home Place) []Place {
		// A home is cut along axes that survive, or else along axis 0, which makes it one run of elements.
		extent, run := plan.Whole(old.Shape), plan.Span(0, 0)
		for axis, along := range home.Extent {
			if from[axis] != plan.NoAxis {
				extent[from[axis]] = along
			} else if along.Count != shape[axis] {
				run = plan.Span(along.Start*plan.Size(shape[1:]), along.Stop()*plan.Size(shape[1:]))
			}
		}
		whole := Place{extent, home.Access}
		whole.Access.Offset, whole.Access.Strides = -run.Start, plan.RowMajor(extent.Shape())
		if run.Count == 0 {
			return []Place{whole}
		}
		var places []Place
		for _, slab := range extent.Slabs(run.Start, run.Stop(), run.Count) {
			places = append(places, whole.Part(slab))
		}
		return places
	})
}

// Join returns the arrays joined along an axis, each as one block on the device where it lies.
func (op *Op) Join(blocks []*Array, axis int) (result *Array, err error) {
	f, err := joinedForm(blocks, axis)
	if err != nil {
		return nil, err
	}
	for _, block := range blocks {
		if err := op.Ready(Read(block), block.Shape()); err != nil {
			return nil, err
		}
	}
	err = op.Step(func(s *Step) error {
		var homes []Place
		result, homes = s.NewArray(f)
		for i, block := range blocks {
			own := Place{plan.Whole(block.Shape()), homes[i].Access}
			s.Run(op.job(block.Shape(), Read(block).Cast(f.DType), []Place{own}))
		}
		return nil
	})
	return result, err
}

func joinedForm(blocks []*Array, axis int) (Form, error) {
	if len(blocks) == 0 {
		return Form{}, errors.New("there are no blocks to join")
	}
	if len(blocks) > plan.MaxBlocks {
		return Form{}, fmt.Errorf("%d blocks are more than the limit of %d", len(blocks), plan.MaxBlocks)
	}
	first := blocks[0].Shape()
	axis, err := plan.AxisOf(axis, first)
	if err != nil {
		return Form{}, err
	}
	f, at := Form{DType: blocks[0].DType(), Shape: slices.Clone(first), Hint: plan.Split(axis)}, 0
	for i, block := range blocks {
		own := block.Form()
		if len(own.Shape) != len(first) || !slices.Equal(own.Shape[:axis], first[:axis]) || !slices.Equal(own.Shape[axis+1:], first[axis+1:]) {
			return Form{}, fmt.Errorf("block %d has shape %v and block 0 has %v, which may differ only on axis %d", i, own.Shape, first, axis)
		}
		filled := own.Homes.Filled()
		if devices := filled.Devices(); len(devices) > 1 {
			return Form{}, fmt.Errorf("block %d lies on the devices %v, not on one; make it with On, or Reshard it", i, devices)
		}
		home := plan.Home{Device: append(filled, own.Homes[0])[0].Device, Region: plan.Whole(own.Shape)}
		home.Region[axis].Start, at = at, min(at+own.Shape[axis], 2*plan.MaxElements)
		f.DType, f.Homes = kernel.Promote(f.DType, own.DType), append(f.Homes, home)
	}
	f.Shape[axis] = at
	return f, plan.CheckShape(f.Shape)
}
