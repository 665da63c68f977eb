package coherence

import "github.com/xrepl-go/xrepl/internal/plan"

// Vacant returns the directory of an array of which nothing is valid.
func Vacant[B any](homes plan.Placement) *Directory[B] {
	d := New[B](homes)
	for i := range d.Entries {
		d.Entries[i].Valid = nil
	}
	return d
}

// NewOn is New for an array that has just been written on one device, whatever its homes are. What is valid has no buffers yet.
func NewOn[B any](homes plan.Placement, device int, whole plan.Region) *Directory[B] {
	d := Vacant[B](homes)
	d.Reserve(device, whole)
	for i, e := range d.Near(whole) {
		if e.Device == device {
			d.validate(i, e.Region)
		}
	}
	return d
}

// Lose makes invalid what spoiled returns for each entry with valid elements, even if they are valid nowhere else.
// It returns the buffers in which that leaves nothing valid.
func (d *Directory[B]) Lose(spoiled func(e *Entry[B]) plan.Set) []B {
	hit := map[*Entry[B]]bool{}
	for i := range d.Entries {
		if e := &d.Entries[i]; len(e.Valid) > 0 {
			if regions := spoiled(e); len(regions) > 0 {
				d.invalidate(i, regions...)
				hit[e] = true
			}
		}
	}
	return d.sweep(func(e *Entry[B]) bool { return hit[e] })
}

// Missing returns the elements of a region that are valid nowhere.
func (d *Directory[B]) Missing(region plan.Region) plan.Set {
	if region.Empty() {
		return nil
	}
	return d.onlyIn(region, func(*Entry[B]) bool { return false })
}
