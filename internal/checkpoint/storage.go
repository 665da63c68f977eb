package checkpoint

import (
	"errors"
	"io"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// maxDevices is far more than any machine has. It bounds the work of placing a layout as it was.
const maxDevices = 1 << 16

// storage loads the next storage, and notes what it cannot keep of it.
func (l *loader) storage(s storage) (*engine.Array, error) {
	t, badType := dtypeNamed(s.DType)
	mode, badMode := modeNamed(s.Mode)
	if err := errors.Join(badType, badMode); err != nil {
		return nil, err
	}
	rule, homes, err := s.asSaved()
	if err != nil {
		return nil, damaged("member %.80q: %w", s.Member, err)
	}
	if s.Contributions != nil && mode != engine.Replica && slices.Max(homes.Devices()) < l.op.NumDevices() {
		if now, err := rule.Place(s.Shape, l.op.NumDevices()); err != nil || !now.Equal(homes) {
			l.note(s, "its contributions stay on the %d devices that had them", len(homes.Devices()))
		}
		order, _ := rule.MemoryOrder(s.Shape) // asSaved has checked it
		return l.contributions(s, engine.Form{DType: t, Shape: s.Shape, Homes: homes, Hint: rule, Order: order}, mode)
	}
	a, err := l.value(s, t, rule)
	if err != nil || mode == engine.Replica {
		return a, err
	}
	defer l.op.Free(a)
	l.note(s, "its %d contributions are combined, since not all of their devices exist", len(homes))
	return l.op.WithMode(a, mode)
}

// asSaved returns the layout, and the blocks that it gave on the devices of that time.
func (s storage) asSaved() (plan.Layout, plan.Placement, error) {
	if s.Devices < 1 || s.Devices > maxDevices {
		return plan.Layout{}, nil, errors.New("its number of devices is absurd")
	}
	rule, err := s.Layout.recipe().Layout()
	_, badOrder := rule.MemoryOrder(s.Shape)
	if err := errors.Join(plan.CheckShape(s.Shape), err, badOrder); err != nil {
		return rule, nil, err
	}
	homes, err := rule.Place(s.Shape, s.Devices)
	if err != nil {
		return rule, nil, err
	}
	for _, device := range homes.Devices() {
		err = errors.Join(err, plan.CheckDevice(device, s.Devices))
	}
	return rule, homes, err
}

// value loads a storage's elements by its rule, or else by the nearest one that the devices allow.
func (l *loader) value(s storage, t kernel.DType, rule plan.Layout) (*engine.Array, error) {
	count, now := l.op.NumDevices(), rule
	homes, err := rule.Place(s.Shape, count)
	changed := err != nil || slices.Max(homes.Devices()) >= count
	if changed {
		if now, err = nearest(rule.Recipe(), count); err != nil {
			return nil, err
		}
	}
	f, err := l.op.Place(t, s.Shape, now)
	if err != nil && !engine.IsFull(err) { // Host may hold what a device never could
		return nil, err
	}
	a, err := l.receive(s.Member, f, s.Evicted)
	if engine.IsFull(err) && !s.Evicted {
		l.note(s, "its devices have no room, so it lies on Host, as after Evict")
		a, err = l.receive(s.Member, f, true)
	}
	if err != nil {
		return nil, err
	}
	if changed {
		l.note(s, "%v does not fit these devices, so it is now %v", rule, l.op.Layout(a))
	}
	return a, nil
}

// receive loads a member to the homes of a form, or else to Host.
func (l *loader) receive(member string, f engine.Form, evicted bool) (a *engine.Array, err error) {
	err = l.members.readArray(member, f.DType, f.Shape, func(elements io.Reader) (err error) {
		if evicted {
			a, err = l.op.ReceiveEvicted(f, elements)
		} else {
			a, err = l.op.Receive(f, f.DType, false, elements, nil)
		}
		return err
	})
	if err != nil {
		l.op.Free(a)
		return nil, err
	}
	return a, nil
}

// contributions loads a storage in a partial mode onto the very blocks that it had.
func (l *loader) contributions(s storage, f engine.Form, mode engine.Mode) (*engine.Array, error) {
	t, err := dtypeNamed(s.Contributions.DType)
	if err != nil {
		return nil, err
	}
	if len(s.Contributions.Members) != len(f.Homes) || kernel.Promote(t, f.DType) != t {
		return nil, damaged("the contributions of member %.80q do not fit it", s.Member)
	}
	l.kept[len(l.bases)] = true
	return l.op.ReceiveContributions(f, mode, t, func(block int, receive func(io.Reader) error) error {
		return l.members.readArray(s.Contributions.Members[block], t, f.Homes[block].Region.Shape(), receive)
	})
}
