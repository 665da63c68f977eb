package coherence

import (
	"iter"
	"slices"

	"github.com/xrepl-go/xrepl/internal/plan"
)

// Up to this many entries are searched one by one.
const fewEntries = 32

// Entry is one buffer of an array, of type B.
type Entry[B any] struct {
	Device int
	Block  int
	Region plan.Region // that the buffer has room for
	Valid  plan.Set
	// Version is a home's count of writes, from 1; a copy has its block's, from when it was last all valid.
	Version int
	Buffer  B
}

// Whole reports whether all of the entry is valid.
func (e *Entry[B]) Whole() bool { return e.Valid.Size() == e.Region.Size() }

// holds reports whether the entry lies on a device, and has a region within its one valid part.
func (e *Entry[B]) holds(device int, region plan.Region) bool {
	return e.Device == device && len(e.Valid) == 1 && e.Valid[0].Contains(region)
}

// Directory lists an array's homes and copies.
type Directory[B any] struct {
	Entries    []Entry[B]
	blocks     int
	fragmented bool         // some entry has too many fragments, and cannot be forgotten
	unspared   int          // about how many copies the last Trim could not have spared
	finder     *plan.Finder // of the first entries' regions; made when first needed
	trials     int          // that are open
	log        []change[B]  // of those trials, the oldest first
}

// New returns the directory of an array that has just been written at its homes. They have no buffers yet.
func New[B any](homes plan.Placement) *Directory[B] {
	d := &Directory[B]{Entries: make([]Entry[B], len(homes)), blocks: len(homes)}
	sets := make(plan.Set, len(homes))
	for i, home := range homes {
		d.Entries[i] = Entry[B]{Device: home.Device, Block: i, Region: home.Region, Version: 1}
		sets[i] = home.Region
		if !home.Region.Empty() {
			d.Entries[i].Valid = sets[i : i+1 : i+1]
		}
	}
	return d
}

// Clone returns a directory that later changes to d leave alone. No trial may be open.
func (d *Directory[B]) Clone() *Directory[B] {
	c := *d
	c.Entries, c.finder = slices.Clone(d.Entries), nil
	return &c
}

// Homes returns the entries of the blocks.
func (d *Directory[B]) Homes() []Entry[B] { return d.Entries[:d.blocks] }

// Copies returns the entries that are not homes, the oldest first.
func (d *Directory[B]) Copies() []Entry[B] { return d.Entries[d.blocks:] }

// Near yields the entries that have room for a part of a region, in their order.
func (d *Directory[B]) Near(region plan.Region) iter.Seq2[int, *Entry[B]] {
	return func(yield func(int, *Entry[B]) bool) {
		if len(d.Entries) > fewEntries {
			for _, i := range d.find(make([]int, 0, 8), region) {
				if !yield(i, &d.Entries[i]) {
					return
				}
			}
			return
		}
		for i := range d.Entries {
			if e := &d.Entries[i]; e.Region.Overlaps(region) && !yield(i, e) {
				return
			}
		}
	}
}

// Holder returns an entry on a device in which all of a region, which is not empty, is valid. It tries the home of block
// likely first, which spares a search where arrays lie alike. It overlooks entries that are valid in fragments.
func (d *Directory[B]) Holder(device int, region plan.Region, likely int) (entry int, ok bool) {
	if likely < d.blocks && d.Entries[likely].holds(device, region) {
		return likely, true
	}
	for i, e := range d.Near(region) {
		if e.holds(device, region) {
			return i, true
		}
	}
	return 0, false
}

// find appends the entries that have room for a part of a region.
func (d *Directory[B]) find(found []int, region plan.Region) []int {
	if d.finder == nil {
		d.finder = &plan.Finder{}
	}
	for _, e := range d.Entries[d.finder.Len():] {
		d.finder.Add(e.Region)
	}
	for i := range d.finder.Overlapping(region) {
		found = append(found, i)
	}
	return found
}

// Doubled reports whether two homes on one device have an element of a region in common.
func (d *Directory[B]) Doubled(region plan.Region) bool {
	for i, home := range d.Near(region) {
		if i >= d.blocks {
			break
		}
		if i == 0 {
			continue
		}
		part, _ := region.Intersect(home.Region)
		for j, other := range d.Near(part) {
			if j < i && other.Device == home.Device {
				return true
			}
		}
	}
	return false
}

// validate marks a part of an entry valid.
func (d *Directory[B]) validate(entry int, part plan.Region) {
	if d.Entries[entry].Whole() {
		return
	}
	e := d.edit(entry)
	e.Valid = e.Valid.Union(part)
	if e.Whole() {
		e.Valid = plan.Set{e.Region}
	}
	d.fragmented = d.fragmented || len(e.Valid) > maxOwnedFragments
}

// invalidate takes regions out of what is valid in an entry. They must be valid elsewhere, or be about to.
func (d *Directory[B]) invalidate(entry int, regions ...plan.Region) {
	e := d.edit(entry)
	if e.Whole() {
		e.Version = d.Entries[e.Block].Version
	}
	e.Valid = e.Valid.Without(regions...)
	d.fragmented = d.fragmented || len(e.Valid) > maxOwnedFragments
}
