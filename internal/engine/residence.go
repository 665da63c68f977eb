package engine

import (
	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// StateOn returns the state of all of a on a device. It computes nothing.
func (op *Op) StateOn(a *Array, on int) (coherence.State, error) {
	if err := op.checkUse(a, on); err != nil {
		return coherence.Invalid, err
	}
	return a.base.stateOn(on, a.view.Shown()), nil
}

func (st *storage) stateOn(on int, region plan.Region) coherence.State {
	switch {
	case st.dir != nil:
		return st.shownState(st.dir.StateOn(on, region))
	case st.held(on, region) < region.Size():
		return coherence.Invalid
	case st.expr != nil:
		return coherence.Pending
	}
	return coherence.Partial
}

// held counts the elements of a region that a device holds, or will once they are computed.
func (st *storage) held(on int, region plan.Region) int {
	if st.dir != nil {
		return st.dir.Held(coherence.Need{Device: on, Region: region})
	}
	var own []plan.Region
	for _, home := range st.Homes {
		if home.Device == on {
			own = append(own, home.Region)
		}
	}
	return region.Size() - plan.SetOf(region).Without(own...).Size()
}

// BytesValid returns how much of a a device holds, or will hold once a is computed.
func (op *Op) BytesValid(a *Array, on int) int64 {
	return int64(a.base.held(on, a.view.Shown()) * a.DType().Size())
}

func (op *Op) checkUse(a *Array, on int) error {
	if op.retired(a.base.storage) {
		return errRetired
	}
	return plan.CheckDevice(on, op.NumDevices())
}

func (op *Op) settleFor(a *Array, on int) error {
	if err := op.checkUse(a, on); err != nil {
		return err
	}
	return op.Settle(a)
}

// Fetch gives a device a valid copy of a.
func (op *Op) Fetch(a *Array, on int) error {
	if err := op.settleFor(a, on); err != nil || a.Size() == 0 {
		return err
	}
	return op.bring(a.base.storage, []coherence.Need{{Device: on, Region: a.view.Shown()}})
}

// Acquire makes a device's copy of a the only valid one, once that copy is sure to be good.
func (op *Op) Acquire(a *Array, on int) error {
	if err := op.Fetch(a, on); err != nil {
		return err
	}
	if err := op.fabric.Confirm(on); err != nil {
		return err
	}
	return op.Claim(a, on)
}

// Claim is Acquire for elements that are about to be written. It does not wait, so if their transfer fails they are lost.
func (op *Op) Claim(a *Array, on int) error {
	if err := op.settleFor(a, on); err != nil || a.Size() == 0 {
		return err
	}
	return op.Step(func(s *Step) error {
		s.refresh(a.base.storage, []coherence.Need{{Device: on, Region: a.view.Shown()}}, op.name)
		s.amend(a.base.storage).Acquire(on, a.view.Shown())
		return nil
	})
}

// Evict takes a off a device, and frees the buffers there in which nothing valid is left.
// A pending or a partial array is computed on Host if there is no room for it, or if the device is lost.
func (op *Op) Evict(a *Array, on int) error {
	if err := op.checkUse(a, on); err != nil {
		return err
	}
	st, shown := a.base.storage, a.view.Shown()
	err := op.Settle(a)
	if err != nil && on != device.Host && (IsFull(err) || op.fabric.Gone(on) != nil) {
		op.toHost = st
		err = op.Settle(a)
	}
	if err != nil || a.Size() == 0 {
		return err
	}
	st.touch()
	if err := op.bring(st, st.refuges(on, shown)); err != nil {
		return err
	}
	if err := op.Confirm(); err != nil {
		return err
	}
	op.release(st.dir.Evict(on, shown)...)
	st.noteCopies()
	op.tidy(st)
	return nil
}

// homesOnHost is homes with all the buffers on Host.
func (s *Step) homesOnHost(st *storage) (dir *directory, places []Place) {
	whole := plan.Whole(st.Shape)
	dir = coherence.NewOn[*device.Lease](st.Homes, device.Host, whole)
	for _, e := range dir.Near(whole) {
		if e.Device == device.Host {
			e.Buffer = s.leaseFor(st, e.Device, e.Region)
			places = append(places, st.placeIn(e.Buffer, e.Region))
		}
	}
	return dir, places
}

// refuges says where the last copies on a device go: to Host, or from Host to their homes.
func (st *storage) refuges(from int, region plan.Region) (needs []coherence.Need) {
	for _, alone := range st.dir.Alone(from, region) {
		if from != device.Host {
			needs = append(needs, coherence.Need{Device: device.Host, Region: alone})
			continue
		}
		for i, e := range st.dir.Near(alone) {
			if part, _ := alone.Intersect(e.Region); i < len(st.Homes) && e.Device != from {
				needs = append(needs, coherence.Need{Device: e.Device, Region: part})
			}
		}
	}
	return needs
}

// bring makes needs valid in a step of their own.
func (op *Op) bring(st *storage, needs []coherence.Need) error {
	return op.Step(func(s *Step) error {
		s.refresh(st, needs, op.name)
		return nil
	})
}
