package matmul

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// term is a region of the space that goes into one block of the result.
type term struct {
	block  int
	region plan.Region
	add    bool // the block has other terms too, so it starts from zeros and each is added
}

// workload is what one device computes.
type workload struct {
	device  int
	terms   []term
	staged  [2][]plan.Region // of each factor: what the device cannot multiply where it lies
	lacking int              // elements that it gets from elsewhere
}

// fills reports whether terms give each element of a block its whole value, once.
func fills(terms plan.Set, block plan.Region) bool {
	return len(terms) == 1 && terms[0][:len(block)].Size() == block.Size()
}

// workloads sorts a deal by device.
func (p product) workloads(deal plan.Reduction) (loads []*workload) {
	byDevice := map[int]*workload{}
	for block, home := range deal.Homes {
		w := byDevice[home.Device]
		if w == nil {
			w = &workload{device: home.Device}
			byDevice[home.Device], loads = w, append(loads, w)
		}
		for _, region := range deal.Inputs[block] {
			for _, cell := range p.cells(region) {
				w.terms = append(w.terms, term{block, cell, !fills(deal.Inputs[block], home.Region)})
			}
		}
	}
	for _, w := range loads {
		p.survey(w, 0)
		p.survey(w, 1)
	}
	return loads
}

// survey finds what a device has to stage of one factor.
func (p product) survey(w *workload, side int) {
	f, seen := p.factors[side], map[string]bool{}
	for _, t := range w.terms {
		region := f.read(t.region)
		key := region.Key()
		if seen[key] {
			continue
		}
		seen[key] = true
		places := engine.Locate(f.Array, region, w.device)
		if !p.usable(side, places, t.region, w.device) {
			w.staged[side] = append(w.staged[side], region)
		}
		for _, place := range places {
			if place.Access.Device != w.device {
				w.lacking += place.Extent.Size()
			}
		}
	}
}

// panels cuts a region of the space until the device stages at most room elements for each part.
// Of the parts that hold one element of the result, the earlier has the lower contracted indices.
func (p product) panels(w *workload, r plan.Region, room int) []plan.Region {
	least := p.staging(w, r)
	if least <= room {
		return []plan.Region{r}
	}
	var best [2]plan.Region
	for axis, all := range r {
		if all.Count < 2 {
			continue
		}
		middle := all.Start + all.Count/2
		low, high := r.With(axis, plan.Span(all.Start, middle)), r.With(axis, plan.Span(middle, all.Stop()))
		if most := max(p.staging(w, low), p.staging(w, high)); most < least {
			least, best = most, [2]plan.Region{low, high}
		}
	}
	if best[0] == nil {
		return []plan.Region{r}
	}
	return slices.Concat(p.panels(w, w.bounds(best[0]), room), p.panels(w, w.bounds(best[1]), room))
}

// staging counts the elements that the device stages for a region of the space.
func (p product) staging(w *workload, r plan.Region) (elements int) {
	if r.Empty() {
		return 0
	}
	for side, f := range p.factors {
		read := f.read(r)
		for _, region := range w.staged[side] {
			if common, ok := region.Intersect(read); ok {
				elements += common.Size()
			}
		}
	}
	return elements
}

// bounds returns the least region without gaps that holds the device's terms within r. It may be empty.
func (w *workload) bounds(r plan.Region) (bounds plan.Region) {
	for _, t := range w.terms {
		common, _ := t.region.Intersect(r)
		bounds = plan.Enclose(bounds, common)
	}
	if bounds == nil {
		return make(plan.Region, len(r))
	}
	return bounds
}
