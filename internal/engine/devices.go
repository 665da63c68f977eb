package engine

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// NumDevices returns the number of devices, without Host.
func (op *Op) NumDevices() int { return op.fabric.Count() }

// Device describes a device, which may be Host.
func (op *Op) Device(id int) (device.Info, device.Usage, error) {
	if err := plan.CheckDevice(id, op.NumDevices()); err != nil {
		return device.Info{}, device.Usage{}, err
	}
	return op.fabric.Device(id).Info(), op.fabric.Budget.Usage(id), nil
}

// CanRead reports whether a kernel on one device can load from the buffers of another.
func (op *Op) CanRead(on, from int) bool { return op.fabric.CanRead(on, from) }

// Gathers says whether a device may have a routine for Step.Gather.
func (op *Op) Gathers(on int) bool {
	_, ok := op.fabric.Device(on).(device.Gatherer)
	return ok
}

// Joiner returns a device as a member of NCCL's cliques, whose calls need no lock.
func (op *Op) Joiner(id int) (device.Joiner, error) {
	if err := plan.CheckDevice(id, op.NumDevices()); err != nil {
		return nil, err
	}
	if op.Dry() {
		return nil, &Unknown{Reason: "other processes would take part"}
	}
	d := op.fabric.Device(id)
	if j, ok := d.(device.Joiner); ok {
		return j, nil
	}
	return nil, fmt.Errorf("%s is %w", d.Info().Name, device.ErrNoJoiner)
}

// Collects reports whether a group has NCCL's collectives.
func (op *Op) Collects(g device.Group) bool { return op.fabric.Collects(g) }

// Halt stops the users' kernels that some devices have been given, or lets them run again. Any goroutine may call the
// function that it returns.
func (op *Op) Halt(devices []int) func(on bool) {
	fabric := op.fabric
	return func(on bool) {
		for _, id := range devices {
			fabric.Device(id).Halt(on)
		}
	}
}
