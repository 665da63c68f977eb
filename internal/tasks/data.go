package tasks

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

func init() { engine.GuardWrites(guard) }

// prepare places a task that is about to run, and brings its arrays there if that is one device.
// What the device lacks of an Out array stays where it is, and moves as it is written.
func (t *Task) prepare(arrays []*engine.Array) error {
	if len(t.devices) > 1 {
		return nil
	}
	return engine.Do(t.String(), func(op *engine.Op) error {
		if t.devices == nil {
			t.placeOn(fullest(op, arrays))
		}
		for i, a := range arrays {
			if err := bring(op, a, t.uses[i].access, t.devices[0]); err != nil {
				return fmt.Errorf("bringing the %v%v of %v: %w", a.DType(), a.Shape(), t.uses[i].access, err)
			}
		}
		return nil
	})
}

// bring readies an array on a device. Most are there already, which is quicker to ask than to bring about.
func bring(op *engine.Op, a *engine.Array, access Access, device int) error {
	switch state, err := op.StateOn(a, device); {
	case err != nil, state == coherence.Modified, state == coherence.Shared && access == In:
		return err
	case access == In:
		return op.Fetch(a, device)
	case access == Out && state != coherence.Shared:
		return nil
	}
	return op.Claim(a, device)
}

func (t *Task) placeOn(device int) {
	t.scheduler.mu.Lock()
	defer t.scheduler.mu.Unlock()
	t.devices = []int{device}
}

// fullest returns the device that holds the most of the arrays. Of equals it is the first array's first home,
// or else the lowest, and Host comes last.
func fullest(op *engine.Op, arrays []*engine.Array) int {
	held := func(device int) (bytes int64) {
		for _, a := range arrays {
			bytes += op.BytesValid(a, device)
		}
		return bytes
	}
	var all int64
	for _, a := range arrays {
		all += a.Bytes()
	}
	home := arrays[0].Form().Homes[0].Device
	best, most := home, held(home)
	for device := 0; device <= op.NumDevices() && most < all; device++ {
		candidate := device
		if device == op.NumDevices() {
			candidate = plan.Host
		}
		if candidate == home {
			continue
		}
		if bytes := held(candidate); bytes > most {
			best, most = candidate, bytes
		}
	}
	return best
}

// Local returns the view of a declared array that lies on the task's device. On several devices it lies at home.
func (t *Task) Local(a *engine.Array) (*engine.Array, error) {
	u, devices := useOf(a.Footprint(), In), t.Devices()
	switch {
	case len(u.beyond(t.uses, false)) == 0:
	case slices.ContainsFunc(t.uses, u.overlaps):
		return nil, fmt.Errorf("%v has declared only a part of this %v%v; give Local a view within that", t.label, a.DType(), a.Shape())
	default:
		return nil, fmt.Errorf("%v has not declared this %v%v; name it in In, Out or InOut", t.label, a.DType(), a.Shape())
	}
	if devices == nil {
		return nil, errors.New("the task has no device until it starts; call Local inside it")
	}
	if len(devices) == 1 {
		a = a.On(devices[0])
	}
	if !u.region.Empty() && !slices.ContainsFunc(t.uses, func(v use) bool { return v.writes() && v.overlaps(u) }) {
		a = a.ReadOnly(readOnly(t.label))
	}
	return a, nil
}

// writer returns the calling goroutine's task, if that is on one device and has declared that it writes all of a.
func writer(a *engine.Array) *Task {
	if t := current(); t != nil && len(t.devices) == 1 && a.Check() == nil && len(useOf(a.Footprint(), Out).beyond(t.uses, true)) == 0 {
		return t
	}
	return nil
}

// Target returns where the calling goroutine's write to an array goes. A task on one device writes there
// what it has declared that it writes, with or without Local.
func Target(a *engine.Array) *engine.Array {
	if t := writer(a); t != nil {
		return a.On(t.devices[0])
	}
	return a
}

// StateOn returns an array's state as the calling goroutine sees it. A task has acquired its Out arrays, though
// the directory goes on listing the old values, so that they survive a task that fails or writes only a part.
func StateOn(op *engine.Op, a *engine.Array, device int) (coherence.State, error) {
	state, err := op.StateOn(a, device)
	t := writer(a)
	if err != nil || t == nil || t.byHand.Load() || a.Size() == 0 {
		return state, err
	}
	switch own, err := op.StateOn(a, t.devices[0]); {
	case err != nil, own == coherence.Modified, own == coherence.Shared, a.Footprint().Part != 0:
		return state, err
	case device == t.devices[0]:
		return coherence.Modified, nil
	}
	return coherence.Invalid, nil
}

// MoveByHand notes that the calling goroutine's task moves an array that it writes, after which only the
// directory can tell where that is.
func MoveByHand(a *engine.Array) {
	if t := writer(a); t != nil {
		t.byHand.Store(true)
	}
}

// readOnly is the error of a write to what a task has declared In.
type readOnly label

func (r readOnly) Error() string {
	return label(r).String() + " has declared these elements In; to write them, declare them InOut or Out"
}

// guard refuses a task's write to what it has declared only In. The task fails even if it recovers.
func guard(f engine.Footprint) error {
	t := current()
	if t == nil {
		return nil
	}
	u := useOf(f, Out)
	rest := u.beyond(t.uses, true)
	if !slices.ContainsFunc(t.uses, func(v use) bool { return v.base == u.base && rest.Overlaps(v.region) }) {
		return nil
	}
	t.scheduler.mu.Lock()
	defer t.scheduler.mu.Unlock()
	t.trespass = readOnly(t.label)
	return t.trespass
}
