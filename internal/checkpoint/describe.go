package checkpoint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// maxBroadcastBytes bounds the copy for NumPy of a view that is larger than its storage.
const maxBroadcastBytes = 64 << 20

// describe computes the arrays, and adds them to the manifest and their elements to the members.
func (d *draft) describe(op *engine.Op, c *Contents) error {
	for _, a := range c.Arrays { // all come first, since making room for one may change the mode of another
		if err := op.Eval(a); err != nil {
			return err
		}
	}
	labels := d.addTitled(op, c.Titles)
	d.Arrays = make([]array, len(c.Arrays))
	for i, a := range c.Arrays {
		if why := a.Aspect().Refusal; why != nil {
			d.Arrays[i].ReadOnly = why.Error()
		}
		if standsAlone(op, a) {
			d.Arrays[i].view = viewOf(d.addStorage(op, a, labels[a], ""), engine.Aspect{View: plan.Identity(a.Shape())})
		} else {
			d.Arrays[i].view = viewOf(d.storageOf(op, a, labels[a], ""), a.Aspect())
		}
	}
	for i, a := range c.Arrays {
		if whole, saved := d.storages[a.Footprint().Base]; saved && a.Footprint().Part != 0 {
			aspect := a.Aspect()
			aspect.Block = a.Footprint().Part
			d.Arrays[i].Contribution = new(viewOf(whole, aspect))
		}
	}
	return nil
}

// addTitled adds the members that NumPy finds by name, and returns the first name of each array. A storage is the
// member of the first name that shows it as it is. Other names get copies.
func (d *draft) addTitled(op *engine.Op, titles map[string]*engine.Array) map[*engine.Array]string {
	labels := map[*engine.Array]string{}
	for _, title := range slices.Sorted(maps.Keys(titles)) {
		a := titles[title]
		labels[a] = cmp.Or(labels[a], title)
		if _, added := d.storages[a.Footprint().Base]; !added && a.SameView(a.Base()) && !standsAlone(op, a) {
			d.storageOf(op, a, title, title+".npy")
		} else if a.Bytes() <= max(a.Base().Bytes(), maxBroadcastBytes) {
			d.members = append(d.members, member{title + ".npy", a})
		}
	}
	return labels
}

// storageOf returns the number of an array's storage, which it adds if it is new.
func (d *draft) storageOf(op *engine.Op, a *engine.Array, label, name string) int {
	key := a.Footprint().Base
	if _, added := d.storages[key]; !added {
		d.storages[key] = d.addStorage(op, a.Base(), label, name)
	}
	return d.storages[key]
}

// addStorage adds the elements that an array shows. The label and the member's name may be empty.
func (d *draft) addStorage(op *engine.Op, a *engine.Array, label, name string) int {
	number := len(d.Storages)
	if name == "" {
		name = fmt.Sprintf("xrepl/%d.npy", number)
	}
	s := storage{
		Label: label, Member: name, DType: a.DType().String(), Shape: a.Shape(),
		Layout: layoutOf(op.Layout(a)), Devices: op.NumDevices(), Mode: modeNames[op.Mode(a)], Evicted: isEvicted(op, a),
	}
	d.members = append(d.members, member{name, a})
	if op.Mode(a) != engine.Replica {
		s.Contributions = &contributions{}
		for i := range a.Homes() {
			own, _ := op.Block(a, i) // which exists
			m := member{fmt.Sprintf("xrepl/%d-%d.npy", number, i), own}
			s.Contributions.DType, s.Contributions.Members = own.DType().String(), append(s.Contributions.Members, m.name)
			d.members = append(d.members, m)
		}
	}
	d.Storages = append(d.Storages, s)
	return number
}

// isEvicted reports whether Host has elements of an array, and one of the devices of its blocks has none.
func isEvicted(op *engine.Op, a *engine.Array) bool {
	return op.BytesValid(a, plan.Host) > 0 && slices.ContainsFunc(a.Homes(), func(home plan.Home) bool {
		return !home.Region.Empty() && op.BytesValid(a, home.Device) == 0
	})
}

// standsAlone reports whether an array is saved without its storage: it is one contribution, or the rest has lost elements.
func standsAlone(op *engine.Op, a *engine.Array) bool {
	return a.Footprint().Part != 0 || op.Eval(a.Base()) != nil
}
