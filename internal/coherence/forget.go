package coherence

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/plan"
)

// A directory's work grows with its entries and their fragments, so it bounds both. Past a bound it
// forgets copies, which costs a transfer at the next read and never a value. Where it cannot, since they
// hold the only valid elements, it bears four times as many and then asks for those to go home.
const (
	maxCopiesPerBlock = 256
	maxFragments      = 256
	maxOwnedPerBlock  = 4 * maxCopiesPerBlock
	maxOwnedFragments = 4 * maxFragments
)

// Evict takes a region off a device, but for the elements that are valid nowhere else. It returns the
// buffers in which that leaves nothing valid.
func (d *Directory[B]) Evict(device int, region plan.Region) []B {
	for i, e := range d.Near(region) {
		if e.Device != device {
			continue
		}
		for _, part := range e.Valid.Intersect(region) {
			alone := d.onlyIn(part, func(other *Entry[B]) bool { return other.Device == device })
			d.invalidate(i, plan.Set{part}.Without(alone...)...)
		}
	}
	return d.sweep(func(e *Entry[B]) bool { return e.Device == device && e.Region.Overlaps(region) })
}

// Drop forgets the copies on a device whose elements are valid elsewhere. It returns their buffers,
// and those of the homes there in which nothing is valid.
func (d *Directory[B]) Drop(device int) []B {
	for i := range d.Copies() {
		if e := &d.Copies()[i]; e.Device == device && d.spare(e) {
			e.Valid = nil
		}
	}
	return d.sweep(func(e *Entry[B]) bool { return e.Device == device })
}

// Trim forgets what it can of the older half of the copies when there are too many, and returns their buffers.
func (d *Directory[B]) Trim() []B {
	copies := d.Copies()
	if len(copies) <= maxCopiesPerBlock*d.blocks+d.unspared {
		return nil
	}
	older := map[*Entry[B]]bool{}
	for i := range len(copies) / 2 {
		if e := &copies[i]; d.spare(e) {
			e.Valid, older[e] = nil, true
		}
	}
	d.unspared = 2 * (len(copies)/2 - len(older)) // the younger half is likely no different
	return d.sweep(func(e *Entry[B]) bool { return older[e] })
}

// Crowded returns nil unless the directory has too many copies or fragments that it cannot forget. Then it returns what the homes
// must fetch so that it can, and the caller must fetch that.
func (d *Directory[B]) Crowded() (needs []Need) {
	if !d.fragmented && len(d.Copies()) <= maxOwnedPerBlock*d.blocks {
		return nil
	}
	d.fragmented, d.unspared = false, 0
	for _, home := range d.Homes() {
		needs = append(needs, Need{home.Device, home.Region})
	}
	return needs
}

// spare reports whether a copy can go without any element being lost.
func (d *Directory[B]) spare(e *Entry[B]) bool {
	return !slices.ContainsFunc(e.Valid, func(part plan.Region) bool {
		return len(d.onlyIn(part, func(other *Entry[B]) bool { return other == e })) > 0
	})
}

// sweep takes the buffers of the chosen entries in which nothing is valid, and forgets the copies among them.
func (d *Directory[B]) sweep(chosen func(*Entry[B]) bool) (buffers []B) {
	kept := make([]Entry[B], 0, len(d.Entries))
	for i, e := range d.Entries {
		if len(e.Valid) == 0 && !e.Region.Empty() && chosen(&d.Entries[i]) {
			var none B
			buffers, e.Buffer = append(buffers, e.Buffer), none
			if i >= d.blocks {
				continue
			}
		}
		kept = append(kept, e)
	}
	if len(kept) < len(d.Entries) {
		d.finder = nil
	}
	d.Entries = kept
	return buffers
}
