package gpu

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// checkLaunch makes sure that a launch touches only live buffers, and stays within them.
func (d *gpuDevice) checkLaunch(l *device.Launch) error {
	p := l.Program
	if len(l.Scalars) != p.Scalars {
		return fmt.Errorf("a kernel of %d scalars was given %d", p.Scalars, len(l.Scalars))
	}
	for i := range l.Boxes {
		b := &l.Boxes[i]
		if len(b.Operands) != p.Operands {
			return fmt.Errorf("a kernel of %d operands was given %d", p.Operands, len(b.Operands))
		}
		err := d.checkOperand(b, kernel.Output, p.Type, p.Statement.Action == kernel.Scatter)
		for n := 0; n < len(p.Nodes) && err == nil; n++ {
			if node := &p.Nodes[n]; node.Form == kernel.Load || node.Form == kernel.Gather {
				err = d.checkOperand(b, int(node.Slot), node.Type, node.Form == kernel.Gather)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *gpuDevice) checkOperand(b *device.Box, slot int, t kernel.DType, indexed bool) error {
	a := &b.Operands[slot]
	if indexed && a.Limit <= 0 {
		return nil
	}
	owner, err := d.group.member(a.Device)
	if err != nil || d.linkFrom(owner) != mapped {
		return fmt.Errorf("operand %d: there is no direct route from device %d", slot, a.Device)
	}
	bytes, err := owner.size(a.Buffer)
	if err != nil {
		return fmt.Errorf("operand %d: %w", slot, err)
	}
	low, high := a.Reach(b.Shape, indexed)
	if elements := int(bytes) / t.Size(); low < 0 || high >= elements {
		return fmt.Errorf("operand %d reaches elements %d to %d of a buffer of %d", slot, low, high, elements)
	}
	return nil
}
