package engine

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/plan"
)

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
