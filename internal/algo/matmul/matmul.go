package matmul

import (
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// A panel takes at most a 16th of its device, or a 256th where that has failed, and at most maxPanel bytes.
const (
	usualShare, leastShare = 16, 256
	maxPanel               = 256 << 20
)

// product is one multiplication in progress.
type product struct {
	space
	lockstep
	op    *engine.Op
	dtype kernel.DType
}

// Multiply is numpy.matmul. Without a layout, the result follows the operands.
func Multiply(op *engine.Op, a, b *engine.Array, layout *plan.Layout) (*engine.Array, error) {
	s, err := newSpace(a, b)
	if err != nil {
		return nil, err
	}
	p := product{space: s, op: op, dtype: kernel.Promote(a.DType(), b.DType())}
	var wanted engine.Form
	if layout != nil {
		if wanted, err = op.Place(p.dtype, s.result(), *layout); err != nil {
			return nil, err
		}
	}
	if err := op.Settle(a, b); err != nil {
		return nil, err
	}
	deal, leader := s.follow()
	hint := s.factors[leader].Form().Hint
	if layout != nil {
		return p.arrange(deal, wanted)
	}
	if !deal.Partial || s.inner() == 0 {
		return p.compute(deal, hint)
	}
	if p.combinable(deal) {
		if result, err := p.compute(deal, hint); !engine.IsFull(err) {
			return result, err
		}
	}
	return p.compute(s.into(plan.SplitEvenly(s.result(), 0, deal.Homes.Devices())), plan.Split(0))
}

// combinable reports whether the devices could hold a deal's contributions beside their sum.
func (p product) combinable(deal plan.Reduction) bool {
	elements := map[int]int{}
	for _, home := range deal.Homes {
		if elements[home.Device] += home.Region.Size(); 2*elements[home.Device] > p.capacity(home.Device) {
			return false
		}
	}
	return true
}

// capacity returns how many elements a device can hold.
func (p product) capacity(id int) int {
	_, usage, _ := p.op.Device(id) // it holds a block, and so exists
	return int(usage.Limit) / p.dtype.Size()
}

// room returns how many elements a panel may have on a device.
func (p product) room(id, share int) int { return min(p.capacity(id)/share, maxPanel/p.dtype.Size()) }

// arrange gives the product in a form. It computes it there, unless the operands' own deal and a reshard move less.
func (p product) arrange(own plan.Reduction, f engine.Form) (*engine.Array, error) {
	direct := p.into(f.Homes)
	if p.lacking(own)+p.delivery(own, f.Homes) < p.lacking(direct) {
		if result, err := p.computeAs(own, f); !engine.IsFull(err) {
			return result, err
		}
	}
	if f.Order != nil {
		return p.computeAs(direct, f)
	}
	return p.compute(direct, f.Hint)
}

// lacking counts the elements of the factors that a deal makes devices fetch.
func (p product) lacking(deal plan.Reduction) (elements int) {
	for _, w := range p.workloads(deal) {
		elements += w.lacking
	}
	return elements
}

// delivery estimates the elements that move when a deal's result is combined, and sent to other homes.
func (p product) delivery(deal plan.Reduction, homes plan.Placement) (elements int) {
	held := holdingsOf(deal.Homes)
	for _, home := range homes.Filled() {
		h := held[home.Device]
		elements += h.Outside(home.Region).Size()
	}
	if !deal.Partial {
		return elements
	}
	for _, home := range deal.Homes {
		elements += home.Region.Size()
	}
	return elements - plan.Size(p.result())
}

// computeAs carries a deal out, and reshards the result into a form.
func (p product) computeAs(deal plan.Reduction, f engine.Form) (*engine.Array, error) {
	result, err := p.compute(deal, f.Hint)
	if err != nil {
		return nil, err
	}
	defer p.op.Free(result)
	return p.op.Reshard(result, f)
}

// compute carries a deal out, into a new array that is row-major in memory.
func (p product) compute(deal plan.Reduction, hint plan.Layout) (*engine.Array, error) {
	f := engine.Form{DType: p.dtype, Shape: p.result(), Homes: deal.Homes, Hint: hint}
	result, err := p.computeInPanels(deal, f, usualShare)
	if engine.IsFull(err) {
		return p.computeInPanels(deal, f, leastShare)
	}
	return result, err
}

// computeInPanels is compute with panels that take at most one in share parts of a device.
func (p product) computeInPanels(deal plan.Reduction, f engine.Form, share int) (*engine.Array, error) {
	r := run{product: p, deal: deal}
	if p.roundsTwice(deal) {
		r.planInLockstep(share)
	} else {
		r.loads = p.workloads(deal)
		for _, w := range r.loads {
			r.panels = append(r.panels, p.panels(w, w.bounds(plan.Whole(p.shape)), p.room(w.device, share)))
		}
	}
	if deal.Partial || !p.dtype.IsHalf() || !r.cutsInner() {
		return r.fill(f)
	}
	// The panels add up in Float32, so that a 16-bit float is rounded once.
	f.DType = kernel.Float32
	wide, err := r.fill(f)
	if err != nil {
		return nil, err
	}
	defer p.op.Free(wide)
	return p.op.Compute(f, engine.Read(wide).Cast(p.dtype))
}
