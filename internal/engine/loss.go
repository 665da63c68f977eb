package engine

import (
	"errors"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// A failure takes elements out of a directory, and those that are then valid nowhere are lost. Eval and use, through which
// every read goes, refuse them, and a write of new values mends them. No pending array ever reads one: it is lost itself instead.

// loss says why elements are lost. It is the error of reading them.
type loss struct {
	cause error
	gone  bool // with a device
}

func (l *loss) Error() string {
	if l.gone {
		return fmt.Sprintf("the array has lost elements with a device that failed for good (%v); %s", l.cause, exchange.AfterLoss)
	}
	return fmt.Sprintf("the array has lost elements to work that failed (%v); Set them, or make the array again", l.cause)
}

func (l *loss) Unwrap() error { return l.cause }

// IsLost reports whether an error says that an array has lost elements.
func IsLost(err error) bool {
	_, lost := errors.AsType[*loss](err)
	return lost
}

// intact returns the loss of any elements that a view shows, or of their contributions.
func (st *storage) intact(view *plan.View) error {
	if st.partial != nil {
		for _, part := range st.partial.parts {
			if err := part.base.intact(view); err != nil {
				return err
			}
		}
	}
	if st.loss != nil && len(st.missing(view.Shown())) > 0 {
		return st.loss
	}
	return nil
}

func (a *Array) intact() error { return a.base.intact(&a.view) }

// missing returns the lost elements of a region of a computed storage.
func (st *storage) missing(region plan.Region) plan.Set {
	if st.part != 0 { // a contribution has only its own block
		var ok bool
		if region, ok = region.Intersect(st.Homes[0].Region); !ok {
			return nil
		}
	}
	return st.dir.Missing(region)
}

func (st *storage) damaged() bool { return len(st.missing(plan.Whole(st.Shape))) > 0 }

// spoil takes elements out of a computed storage's buffers, and reports whether that loses any.
func (op *Op) spoil(st *storage, why *loss, spoiled func(*device.Lease, plan.Region) plan.Set) bool {
	st.touch()
	whole := plan.Whole(st.Shape)
	before := st.missing(whole).Size()
	op.release(st.dir.Lose(func(e *coherence.Entry[*device.Lease]) plan.Set { return spoiled(e.Buffer, e.Region) })...)
	if st.missing(whole).Size() == before {
		return false
	}
	st.loss = why
	return true
}

// Abandon loses the elements of an array that the operation has written in some steps, and cannot finish.
// It returns the operation's error.
func (op *Op) Abandon(a *Array, cause error) error {
	shown := plan.SetOf(a.view.Shown())
	op.spoil(a.base.storage, &loss{cause: cause}, func(_ *device.Lease, region plan.Region) plan.Set { return shown.Intersect(region) })
	return fmt.Errorf("the write stopped half way, so its elements are lost: %w", cause)
}

// vacate loses all of a pending or a partial storage, which can then be written as a computed one.
func (op *Op) vacate(st *storage, why *loss) {
	dir := coherence.Vacant[*device.Lease](st.Homes)
	if st.touch(); st.partial != nil {
		op.retire(st, dir)
	}
	st.dir, st.expr, st.loss = dir, nil, why
	st.unwatch()
}

// SettleTarget is Settle for an array all of whose elements are about to be replaced, and so may be lost.
func (op *Op) SettleTarget(a *Array) error {
	st := a.base.storage
	if why, lost := errors.AsType[*loss](a.intact()); lost && st.partial != nil && a.view.ShowsAll(st.Shape) {
		op.vacate(st, why)
	}
	if st.dir != nil && !op.retired(st) {
		return nil
	}
	return op.Settle(a)
}
