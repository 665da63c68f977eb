package tasks

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Access is what a task does to an array.
type Access uint8

// The accesses. In reads, Out writes without reading the old values, and InOut does both.
const (
	In Access = iota
	Out
	InOut
)

// String returns the name of the option that declares the access.
func (a Access) String() string { return [...]string{"In", "Out", "InOut"}[a] }

// Option says something of a task that is being spawned. Its zero value says nothing.
type Option struct{ apply func(*Task) error }

// Under puts the task among those of s, and has runner run it. It must come first.
func Under(s *Scheduler, runner Runner) Option {
	return Option{func(t *Task) error {
		t.scheduler, t.runner = s, runner
		return nil
	}}
}

// Declare names arrays that the task reads or writes.
func Declare(access Access, arrays []*engine.Array) Option {
	return Option{func(t *Task) error {
		for i, a := range arrays {
			if a.Check() != nil {
				return fmt.Errorf("argument %d of %v is a nil array", i+1, access)
			}
			t.arrays, t.uses = append(t.arrays, a), append(t.uses, useOf(a.Footprint(), access))
		}
		return nil
	}}
}

// After names tasks that must end first. It skips those that are nil.
func After(earlier []*Task) Option {
	return Option{func(t *Task) error {
		for _, other := range earlier {
			switch {
			case other == nil:
			case other.scheduler == t.scheduler:
				t.after = append(t.after, other)
			case other.scheduler == nil || engine.Rehearsing() == nil:
				return errors.New("a task of After does not come from Spawn")
			case !other.succeeded(): // a rehearsal has a scheduler of its own, and begins when all tasks have ended
				return fmt.Errorf("the task would be skipped, since it is After %s", other.Describe())
			}
		}
		return nil
	}}
}

// Named gives the task a name.
func Named(name string) Option {
	return Option{func(t *Task) error {
		t.name = name
		return nil
	}}
}

// Place puts the task on devices.
func Place(devices []int) Option {
	devices = slices.Clone(devices)
	return Option{func(t *Task) error {
		switch {
		case len(devices) == 0:
			return errors.New("no device is given to Place; leave it out for the default")
		case t.devices != nil:
			return fmt.Errorf("there are two of Place, with %v and %v; give all devices to one", t.devices, devices)
		}
		t.devices = devices
		return engine.Do("Spawn", func(op *engine.Op) error { return checkDevices(devices, op.NumDevices()) })
	}}
}

func checkDevices(devices []int, count int) error {
	for i, device := range devices {
		if err := plan.CheckDevice(device, count); err != nil {
			return err
		}
		if slices.Contains(devices[:i], device) {
			return fmt.Errorf("device %d is given to Place twice", device)
		}
	}
	return nil
}
