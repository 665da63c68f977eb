package coherence

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/plan"
)

// Need is elements that a device is to read.
type Need struct {
	Device int
	Region plan.Region
}

// Transfer is elements to be copied from one entry to another.
type Transfer struct {
	From, To int
	Region   plan.Region
}

// holdings is some entries of a directory, as the mover sees them.
type holdings[B any] struct {
	entries []Entry[B]
	chosen  []int
}

func (h holdings[B]) Len() int { return len(h.chosen) }

func (h holdings[B]) Holding(i int) plan.Holding {
	e := &h.entries[h.chosen[i]]
	return plan.Holding{Device: e.Device, Valid: e.Valid}
}

// Sources says from which entries a device takes some elements, each once: its own, where it can.
func (d *Directory[B]) Sources(need plan.Set, device int) []plan.Source {
	return d.sources(need, device, d.Entries)
}

// sources is Sources by an earlier list of the entries, so that no transfer reads what another of its batch brings.
func (d *Directory[B]) sources(need plan.Set, device int, entries []Entry[B]) (sources []plan.Source) {
	for _, region := range need {
		near := make([]int, 0, 8)
		for i := range d.Near(region) {
			if i >= len(entries) {
				break
			}
			if entries[i].holds(device, region) {
				near, sources = nil, append(sources, plan.Source{Holding: i, Region: region})
				break
			}
			if entries[i].Valid.Overlaps(region) {
				near = append(near, i)
			}
		}
		sources = d.cover(sources, region, device, entries, near)
	}
	return sources
}

// cover appends the sources of a region among some entries.
func (d *Directory[B]) cover(sources []plan.Source, region plan.Region, device int, entries []Entry[B], chosen []int) []plan.Source {
	if len(chosen) == 0 {
		return sources
	}
	// The mover has no choice if there is one holding, or if the device's own are disjoint and have it all.
	first, homes, held := len(sources), 0, 0
	for _, i := range chosen {
		if e := &entries[i]; e.Device == device || len(chosen) == 1 {
			for _, valid := range e.Valid {
				if part, ok := valid.Intersect(region); ok {
					sources, held = append(sources, plan.Source{Holding: i, Region: part}), held+part.Size()
				}
			}
			if i < d.blocks {
				homes++
			}
		}
	}
	if homes <= 1 && held == region.Size() {
		return sources
	}
	sources = sources[:first]
	found, _ := plan.Cover(plan.Set{region}, device, holdings[B]{entries, append([]int(nil), chosen...)})
	for _, source := range found {
		sources = append(sources, plan.Source{Holding: chosen[source.Holding], Region: source.Region})
	}
	return sources
}

// Lacks returns the part of a need that is not valid on its device.
func (d *Directory[B]) Lacks(need Need) plan.Set {
	valid := make([]plan.Region, 0, 8)
	for _, e := range d.Near(need.Region) {
		if e.Device == need.Device {
			if len(e.Valid) == 1 && e.Valid[0].Contains(need.Region) {
				return nil
			}
			valid = append(valid, e.Valid...)
		}
	}
	return plan.SetOf(need.Region).Without(valid...)
}

// Held counts the elements of a need that are valid on its device. It is quicker than Lacks.
func (d *Directory[B]) Held(need Need) (count int) {
	homes := 0
	for i, e := range d.Near(need.Region) {
		if e.Device != need.Device {
			continue
		}
		if i < d.blocks {
			homes++
		}
		if homes > 1 { // only homes can overlap each other
			return need.Region.Size() - d.Lacks(need).Size()
		}
		for _, valid := range e.Valid {
			common := 1
			for axis, along := range valid {
				common *= along.Intersect(need.Region[axis]).Count
			}
			count += common
		}
	}
	return count
}

// Stale reports whether a need is not valid on its device, or not in each entry there that has room for it.
func (d *Directory[B]) Stale(need Need) bool {
	for _, e := range d.Near(need.Region) {
		if part, _ := need.Region.Intersect(e.Region); e.Device == need.Device && e.Valid.Intersect(part).Size() < part.Size() {
			return true
		}
	}
	return len(d.Lacks(need)) > 0
}

// Fetch makes each need valid on its device, and returns the transfers that this takes. They can run at
// once. A stale part of a buffer is refreshed in place; the rest goes to new entries, which need buffers.
func (d *Directory[B]) Fetch(needs []Need) (transfers []Transfer) {
	before := d.Entries
	if len(needs) > 1 { // the sources of one are all known before any entry changes
		before = slices.Clone(before)
	}
	for _, need := range needs {
		first := len(transfers)
		for _, source := range d.sources(d.Lacks(need), need.Device, before) {
			transfers = d.receive(transfers, need.Device, source)
		}
		d.arrive(transfers[first:])
	}
	return transfers
}

// arrive marks valid what some transfers bring, none of which is valid at its destination or comes twice.
// An entry that they complete is spared the merging of all its fragments.
func (d *Directory[B]) arrive(transfers []Transfer) {
	brought := map[int]int{}
	for _, t := range transfers {
		brought[t.To] += t.Region.Size()
	}
	for entry, size := range brought {
		if e := &d.Entries[entry]; e.Valid.Size()+size == e.Region.Size() {
			d.edit(entry).Valid = plan.Set{e.Region}
		}
	}
	for _, t := range transfers {
		d.validate(t.To, t.Region)
	}
}

// receive appends the transfers that bring what a source gives to a device, with new entries where it has no room.
func (d *Directory[B]) receive(transfers []Transfer, device int, source plan.Source) []Transfer {
	rest := plan.Set{source.Region}
	for i, e := range d.Near(source.Region) {
		if e.Device == device {
			for _, part := range rest.Intersect(e.Region) {
				transfers = append(transfers, Transfer{source.Holding, i, part})
			}
			rest = rest.Without(e.Region)
		}
	}
	for _, part := range rest {
		transfers = append(transfers, Transfer{source.Holding, len(d.Entries), part})
		d.add(device, d.Entries[source.Holding].Block, part, plan.Set{part})
	}
	return transfers
}

func (d *Directory[B]) add(device, block int, region plan.Region, valid plan.Set) {
	d.Entries = append(d.Entries, Entry[B]{Device: device, Block: block, Region: region, Valid: valid, Version: d.Entries[block].Version})
}

// Even makes needs that have been fetched valid in each of their device's homes, where those overlap.
// It returns the copies within the devices that this takes.
func (d *Directory[B]) Even(needs []Need) (transfers []Transfer) {
	before := d.Entries
	for _, need := range needs {
		for i, e := range d.Near(need.Region) {
			if e.Device != need.Device || e.Whole() {
				continue
			}
			for _, source := range d.sources(plan.SetOf(e.Region).Intersect(need.Region).Without(e.Valid...), e.Device, before) {
				if transfers == nil { // most calls change nothing, and need no copy
					before = slices.Clone(before)
				}
				d.validate(i, source.Region)
				transfers = append(transfers, Transfer{source.Holding, i, source.Region})
			}
		}
	}
	return transfers
}

// Reserve gives a device entries with room for all of a region. Nothing is valid in the new ones.
func (d *Directory[B]) Reserve(device int, region plan.Region) {
	for block := range d.Near(region) {
		if block >= d.blocks {
			break
		}
		rest := plan.SetOf(region).Intersect(d.Entries[block].Region)
		for _, e := range d.Near(rest[0]) {
			if e.Device == device {
				rest = rest.Without(e.Region)
			}
		}
		for _, part := range rest {
			d.add(device, block, part, nil)
		}
	}
}
