package engine

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Targets says where a write to a computed array goes, in its indices, as Modify will return them.
func (s *Step) Targets(a *Array) (targets plan.Placement, err error) {
	if err := a.Writable(); err != nil {
		return nil, err
	}
	for _, entry := range s.entries(a) {
		e := &a.base.dir.Entries[entry]
		box, _ := a.view.Preimage(e.Region, plan.Whole(a.Shape()))
		targets = append(targets, plan.Home{Device: e.Device, Region: box})
	}
	return targets, nil
}

// entries returns those that a write to a goes to: all of its homes, or the buffers of a local view's device.
func (s *Step) entries(a *Array) (entries []int) {
	st, shown := a.base.storage, a.view.Shown()
	if a.local {
		s.amend(st).Reserve(a.device, shown)
	}
	for i, e := range st.dir.Near(shown) {
		if a.local && e.Device == a.device || !a.local && i < len(st.Homes) {
			entries = append(entries, i)
		}
	}
	return entries
}

// Modify readies regions of a computed array for a write that changes any of their elements in place.
// It returns the places of the targets that have a part of them.
func (s *Step) Modify(a *Array, regions []plan.Region) []Place {
	w := s.writer(a, regions)
	var needs []coherence.Need
	for _, entry := range w.entries {
		e := &w.dir.Entries[entry]
		for i := 0; i < len(w.written) && !e.Whole(); i++ {
			if part, ok := w.written[i].Intersect(e.Region); ok {
				needs = append(needs, coherence.Need{Device: e.Device, Region: part})
			}
		}
	}
	s.refresh(w.storage, needs, "operand of "+s.op.name)
	return w.open()
}

// Overwrite is Modify for a write that sets every element of a, and so fetches and keeps none of the old ones.
// The caller has asked Writable, and SettleTarget. Places that Locate gave before still hold the old elements, until they are written.
func (s *Step) Overwrite(a *Array) []Place {
	if a.Size() == 0 {
		return nil
	}
	w := s.writer(a, []plan.Region{plan.Whole(a.Shape())})
	w.replace = true
	return w.open()
}

// Change is regions of a computed array.
type Change struct {
	Array   *Array
	Regions []plan.Region // one or more
}

// ModifyAll is Modify for several arrays, which may be views of one storage that share no element.
func (s *Step) ModifyAll(changes []Change) [][]Place {
	places := make([][]Place, len(changes))
	for i, c := range changes {
		if places[i] != nil {
			continue
		}
		kin := func(other Change) bool { return other.Array.base == c.Array.base }
		if !slices.ContainsFunc(changes[i+1:], kin) {
			places[i] = s.Modify(c.Array, c.Regions)
			continue
		}
		// A second write in the step would not know of the new buffers that the first has made.
		var regions []plan.Region
		for _, other := range changes[i:] {
			for n := 0; n < len(other.Regions) && kin(other); n++ {
				regions = append(regions, other.Array.view.Image(other.Regions[n]))
			}
		}
		homes := s.Modify(c.Array.Base(), regions)
		for j, other := range changes {
			if kin(other) {
				places[j] = input{view: other.Array.view}.narrow(slices.Clone(homes), other.Array.view.Whole())
			}
		}
	}
	return places
}
