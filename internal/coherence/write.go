package coherence

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/plan"
)

// Write records that the regions were written at every home that has a part of them.
// What they overlap of each copy turns Invalid.
func (d *Directory[B]) Write(regions ...plan.Region) {
	d.write(regions, func(i int) bool { return i < d.blocks })
}

// WriteOn records that the regions were written in the entries of one device, which has room for them.
// They turn Invalid everywhere else.
func (d *Directory[B]) WriteOn(device int, regions ...plan.Region) {
	d.write(regions, func(i int) bool { return d.Entries[i].Device == device })
}

func (d *Directory[B]) write(regions []plan.Region, written func(entry int) bool) {
	touched := make([]int, 0, 8) // once for each region
	for _, region := range regions {
		for i, e := range d.Near(region) {
			touched = append(touched, i)
			if !written(i) {
				d.invalidate(i, region)
			} else if !e.Whole() {
				part, _ := region.Intersect(e.Region)
				d.validate(i, part)
			}
		}
	}
	slices.Sort(touched)
	for _, i := range slices.Compact(touched) {
		if e := &d.Entries[i]; i < d.blocks {
			e.Version++
		} else if len(e.Valid) > maxFragments && d.spare(e) {
			e.Valid = nil
		}
	}
}

// Acquire makes a device's copy of a region, which must be valid, the only one.
func (d *Directory[B]) Acquire(device int, region plan.Region) {
	for i, e := range d.Near(region) {
		if e.Device != device {
			d.invalidate(i, region)
		}
	}
}

// Alone returns the elements of a region that are valid on one device, and on no other.
func (d *Directory[B]) Alone(device int, region plan.Region) (alone []plan.Region) {
	for _, e := range d.Near(region) {
		if e.Device != device {
			continue
		}
		for _, part := range e.Valid.Intersect(region) {
			alone = append(alone, d.onlyIn(part, func(other *Entry[B]) bool { return other.Device == device })...)
		}
	}
	return alone
}

// onlyIn returns the elements of a region that are valid in none but some entries.
func (d *Directory[B]) onlyIn(region plan.Region, chosen func(*Entry[B]) bool) plan.Set {
	rest := plan.Set{region}
	for _, e := range d.Near(region) {
		if len(rest) > 0 && !chosen(e) {
			rest = rest.Without(e.Valid...)
		}
	}
	return rest
}
