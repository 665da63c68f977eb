package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
)

// recover lets the devices go on after a failure, and takes out of the arrays what it has spoiled. It runs between
// operations. err is that of the one that has just ended, which it returns with what became of the failure.
// If that operation is untouched, the failure is kept for Sync to tell.
func (op *Op) recover(err error) error {
	if !op.fabric.Troubled() || process.rehearsal != nil {
		return err
	}
	damage := op.fabric.Recover()
	why := &loss{cause: cmp.Or(damage.Cause, err), gone: damage.Gone != nil}
	lost := op.loseComputed(why, damage)
	lost = op.losePending(why, damage) || lost
	switch {
	case err == nil && !damage.Current:
		if damage.Cause != nil {
			process.untold = op.withCost(damage.Cause, damage, lost)
		}
		return nil
	case damage.Cause == nil && !lost:
		return err
	}
	return op.withCost(cmp.Or(err, damage.Cause), damage, lost)
}

// withCost adds to the error of a failure what that has cost.
func (op *Op) withCost(err error, damage *exchange.Damage, lost bool) error {
	var names []string
	for _, id := range damage.Gone {
		names = append(names, op.fabric.Device(id).Info().Name)
	}
	switch {
	case len(names) > largestListed:
		return fmt.Errorf("%w; %d devices are lost for good, with what lay only there: %s", err, len(names), exchange.AfterLoss)
	case names != nil:
		return fmt.Errorf("%w; lost for good, with what lay only there: %s; %s", err, strings.Join(names, ", "), exchange.AfterLoss)
	case lost:
		return fmt.Errorf("%w; the devices work again, but the elements that were being written are lost", err)
	}
	return fmt.Errorf("%w; the devices work again, and no array is lost", err)
}

// owners returns the computed storages that have buffers, the oldest first.
func (op *Op) owners() (owners []*storage) {
	for _, lease := range op.fabric.Budget.Leases() {
		if st, ok := lease.Owner.(*storage); ok && st.dir != nil {
			owners = append(owners, st)
		}
	}
	slices.SortFunc(owners, func(a, b *storage) int { return cmp.Compare(a.serial, b.serial) })
	return slices.Compact(owners)
}

// loseComputed takes the damage out of the directories, and reports whether that loses any elements.
func (op *Op) loseComputed(why *loss, damage *exchange.Damage) (lost bool) {
	for _, st := range op.owners() {
		lost = op.spoil(st, why, damage.Spoiled) || lost
		for _, id := range damage.Gone { // only a new lease is refused there, so no stale buffer may stay to be written
			op.release(st.dir.Drop(id)...)
		}
	}
	return lost
}

// losePending vacates the pending storages that read what is lost, and then those that read these. It reports whether there were any.
func (op *Op) losePending(why *loss, damage *exchange.Damage) (lost bool) {
	enlistLatest()
	for again := true; again; {
		again = false
		for _, st := range process.pending.alive() {
			if st.expr != nil && slices.ContainsFunc(st.expr.leaves(), func(leaf *Expr) bool { return leaf.readsLost(damage) }) {
				op.vacate(st, why)
				again, lost = true, true
			}
		}
	}
	return lost
}

// readsLost reports whether an enlisted leaf reads lost elements of its source, or old ones that are spoiled.
func (e *Expr) readsLost(damage *exchange.Damage) bool {
	if e.source.loss != nil && slices.ContainsFunc(e.source.missing(e.view.Shown()), e.stillReadsAny) {
		return true
	}
	return e.old != nil && slices.ContainsFunc(e.old.parts, func(part savedPart) bool {
		return slices.ContainsFunc(damage.Spoiled(part.lease, part.place.Extent), part.valid.Overlaps)
	})
}

// Confirm waits until the work queued so far can fail only with a whole device, and returns its failure.
// It comes before a good copy is given up, and before buffers are used where no directory would learn of their loss.
func (op *Op) Confirm() error {
	for id := device.Host; id < op.NumDevices(); id++ {
		if err := op.fabric.Confirm(id); err != nil {
			return err
		}
	}
	return nil
}

// noteTold spares Sync a failure of which the error of a lost array has just told.
func noteTold(err error) {
	if why, lost := errors.AsType[*loss](err); lost && errors.Is(process.untold, why.cause) {
		process.untold = nil
	}
}

// Sync waits for the work that the devices have been given, without holding up other goroutines.
// It returns a failure of that work, unless an operation has.
func Sync() error {
	lock()
	if process.fabric == nil {
		process.Unlock()
		return nil
	}
	wait := process.fabric.Mark()
	process.fabric.Budget.Anticipate()
	process.Unlock()
	return tellFailure(wait())
}

// tellFailure recovers from what a wait has returned, and hands out the failure that no operation has returned.
func tellFailure(waited error) error {
	r := lock()
	defer process.Unlock()
	if r != nil || process.fabric == nil {
		return waited
	}
	if waited != nil {
		process.fabric.Doubt()
	}
	op := Op{fabric: process.fabric}
	_ = op.recover(nil) // unless another goroutine's operation has done so meanwhile
	err := cmp.Or(process.untold, waited)
	process.untold = nil
	return err
}
