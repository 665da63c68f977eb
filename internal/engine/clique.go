package engine

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/plan"
)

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
