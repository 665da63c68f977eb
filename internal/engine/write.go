package engine

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Write sets a's elements to the values of e, over a's indices. e may read a: it sees the old values.
func (op *Op) Write(a *Array, e *Expr) error {
	if err := a.Writable(); err != nil {
		return err
	}
	op.WillWrite(a)
	if err := op.SettleTarget(a); err != nil {
		return err
	}
	if err := op.Ready(e, a.lengths()); err != nil || a.Size() == 0 {
		return err
	}
	st := a.base.storage
	reads, shifted := readsOwnTarget(a, e)
	var alias *storage
	if reads && e.source != nil && e.source.expr != nil && e.dtype == st.DType && e.view.IsIdentity(e.source.Shape) {
		// The value will equal a. Letting it read a from now on frees it from the old elements,
		// so that a.Set(a.Mul(2)) goes in place.
		alias = e.source
	}
	e = e.Cast(st.DType)
	if shifted && 2*a.Size() < st.touched(a.view.Shown()) {
		copied, err := op.computeReady(Form{Shape: a.Shape(), Homes: a.Homes()}, e)
		if err != nil {
			return err
		}
		defer op.Free(copied)
		e, reads, shifted = Read(copied), false, false
	}
	return op.Step(func(s *Step) error {
		w := s.writer(a, []plan.Region{a.view.Whole()})
		// Of two overlapping homes on a device, the second would read what the first has just been given.
		w.replace, w.relocate, w.spared = true, shifted || reads && st.dir.Doubled(a.view.Shown()), alias
		w.write(e)
		if alias != nil && alias.expr != nil {
			s.after = append(s.after, func() { alias.record(Read(a)) })
		}
		return nil
	})
}

// write sets all of the target to the values of e.
func (w *writer) write(e *Expr) {
	s, a := w.step, w.target
	if e.source != nil && e.source.foreign && e.view.Shown().Size() == a.Size() { // a Go slice needs no copy on the way
		s.Deliver(portionsOf(&Array{base: e.handle, view: e.view}, w.open()))
		return
	}
	j := s.op.job(a.lengths(), e, nil)
	if w.stale() { // what is fetched into a stale buffer must be there before that is relocated
		for _, home := range a.Homes() {
			j.Targets = append(j.Targets, Place{home.Region, device.Access{Device: home.Device}})
		}
		l, _ := j.compile()
		s.share(j, l.inputs)
	}
	j.Targets, s.kernelsLast = w.open(), true
	s.Run(j)
}

// readsOwnTarget reports whether e reads elements that a shows, and whether it does so at other indices.
func readsOwnTarget(a *Array, e *Expr) (reads, shifted bool) {
	written := a.view.ShownIn(make(plan.Region, 0, plan.UsualAxes))
	inspect(e, a.lengths(), false, func(l *lowering) {
		for _, in := range l.inputs {
			if in.source == a.base.storage && in.view.ShownIn(make(plan.Region, 0, plan.UsualAxes)).Overlaps(written) {
				reads, shifted = true, shifted || !in.view.Equal(a.view)
			}
		}
	})
	return reads, shifted
}

// touched returns the size of the blocks that a region overlaps, with a replica counted once.
func (st *storage) touched(region plan.Region) (size int) {
	for i, home := range st.Homes {
		if home.Region.Overlaps(region) && (i == 0 || !slices.Equal(home.Region, st.Homes[i-1].Region)) {
			size += home.Region.Size()
		}
	}
	return size
}
