package coherence

import "github.com/xrepl-go/xrepl/internal/plan"

// Part is some elements of an entry that are in one state.
type Part struct {
	Device  int
	Region  plan.Region
	State   State
	Version int
}

// Report returns the state at home of a region of a block, and what the copies hold of that region.
func (d *Directory[B]) Report(block int, region plan.Region) (home State, copies []Part) {
	for i, e := range d.Near(region) {
		if i == block || e.Block != block {
			continue
		}
		for _, valid := range e.Valid.Intersect(region) {
			copies = append(copies, Part{e.Device, valid, d.validState(i, valid), d.Entries[block].Version})
		}
		for _, stale := range plan.SetOf(e.Region).Intersect(region).Without(e.Valid...) {
			copies = append(copies, Part{e.Device, stale, Invalid, e.Version})
		}
	}
	if d.Entries[block].Valid.Intersect(region).Size() < region.Size() {
		return Invalid, copies
	}
	return d.validState(block, region), copies
}

// validState tells Shared from Modified for a region that is valid in an entry.
func (d *Directory[B]) validState(entry int, region plan.Region) State {
	for i, e := range d.Near(region) {
		if i != entry && e.Valid.Overlaps(region) {
			return Shared
		}
	}
	return Modified
}

// StateOn returns the state of a region on a device, over all of its entries.
func (d *Directory[B]) StateOn(device int, region plan.Region) State {
	if d.Held(Need{device, region}) < region.Size() {
		return Invalid
	}
	for _, e := range d.Near(region) {
		if e.Device != device && e.Valid.Overlaps(region) {
			return Shared
		}
	}
	return Modified
}

// Version returns the highest version among the blocks that have a part of a region.
func (d *Directory[B]) Version(region plan.Region) int {
	version := 1
	for _, e := range d.Near(region) {
		version = max(version, d.Entries[e.Block].Version)
	}
	return version
}
