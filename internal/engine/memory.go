package engine

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// OnPressure has drop called whenever a device is full, before that is an error. It should let go of
// the arrays that can be spared, and report whether there were any. It runs on any goroutine with the
// engine's lock held, and so must call nothing of the engine.
func OnPressure(drop func() bool) (remove func()) {
	lock()
	defer process.Unlock()
	process.droppers = append(process.droppers, &drop)
	return func() {
		lock()
		defer process.Unlock()
		process.droppers = slices.DeleteFunc(process.droppers, func(other *func() bool) bool { return other == &drop })
	}
}

// relieve makes room on a full device, by a stronger means at each attempt, and reports whether
// another attempt is worth making. The budget has already collected what nothing refers to.
func (op *Op) relieve(full *device.FullError, attempt int) bool {
	if full.Needs > full.Limit {
		return false
	}
	switch attempt {
	case 0:
		// The collection may have ended readers that a write was keeping old elements for.
	case 1:
		if op.Confirm() != nil { // the copies may be the only good ones
			return false
		}
		for _, st := range process.copied.alive() {
			st.touch()
			op.release(st.dir.Drop(full.Device)...)
		}
	case 2:
		for _, drop := range process.droppers {
			if (*drop)() {
				op.fabric.Budget.Collect()
			}
		}
	case 3:
		return !op.relieving && op.unpin(full.Device)
	default:
		return false
	}
	return true
}

// unpin computes the pending arrays that alone keep buffers alive, and reports whether there were any.
func (op *Op) unpin(id int) (freed bool) {
	op.relieving = true
	defer func() { op.relieving = false }()
	enlistLatest()
	for _, st := range process.pending.alive() {
		if st.expr == nil || !st.named() {
			continue
		}
		worth := st.needs()[id]
		if st.watched() {
			worth = 0 // it is to be computed anyway, and may then go
		}
		if pinned(st.expr.ends(), id) > worth && op.evaluate(st) == nil {
			freed = true
		}
	}
	return freed
}

// pinned returns the bytes on a device that only expressions can still reach through these leaves.
func pinned(ends []*Expr, id int) (bytes int64) {
	storages, leases := map[*storage]bool{}, map[*device.Lease]bool{}
	for _, leaf := range ends {
		if !storages[leaf.source] && !leaf.source.named() {
			storages[leaf.source] = true
			bytes += leaf.source.bytesOn(id)
		}
		if leaf.old == nil {
			continue
		}
		for _, part := range leaf.old.parts {
			if part.lease.Device == id && !leases[part.lease] {
				leases[part.lease] = true
				bytes += part.lease.Bytes
			}
		}
	}
	return bytes
}

// unpinEarly is unpin for the devices that are filling up: once one is full, nothing can be computed on it.
func (op *Op) unpinEarly(homes plan.Placement) {
	budget := op.fabric.Budget
	for _, home := range homes {
		if !budget.Filling(home.Device) {
			continue
		}
		if budget.AwaitCollection(); budget.Filling(home.Device) {
			budget.Collect()
		}
		if u := budget.Usage(home.Device); 2*u.InUse > u.Limit && op.unpin(home.Device) {
			budget.Collect()
		}
	}
}

// couldHold reports whether the devices could hold an array of that form if they held nothing else.
func (op *Op) couldHold(f Form) bool { return op.checkLimits(f) == nil }

func (op *Op) checkLimits(f Form) error {
	needs := f.needs()
	for _, home := range f.Homes {
		if needs[home.Device] > op.fabric.Budget.Usage(home.Device).Limit {
			return op.fabric.Budget.Full(home.Device, needs[home.Device])
		}
	}
	return nil
}

// CheckGoMemory refuses to copy more bytes into Go than Host's limit leaves room for.
func (op *Op) CheckGoMemory(bytes int64) error {
	if u := op.fabric.Budget.Usage(device.Host); bytes > u.Limit {
		return op.fabric.Budget.Full(device.Host, bytes)
	}
	return nil
}

// Collect frees the arrays that nothing refers to, and gives cached buffers back to the devices.
func (op *Op) Collect() {
	op.fabric.Budget.Collect()
	op.fabric.Budget.Empty()
}
