package matmul

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// lockstep has the devices that compute the same element do so with the same calls. The last bits
// of a sum depend on the shape and the strides of the call, and replicas must be equal.
type lockstep struct {
	borders [][]int // for each axis of the result, in order: where a term is cut
	stages  [2]bool // each device stages that factor, since one has to
}

// roundsTwice reports whether a deal computes some element in several places, in a dtype that rounds.
func (p product) roundsTwice(deal plan.Reduction) bool {
	elements := 0
	for _, home := range deal.Homes {
		elements += home.Region.Size()
	}
	return !deal.Partial && p.dtype.Kind() >= kernel.KindFloat && elements > plan.Size(p.result())
}

// planInLockstep gives all devices the same panels, and cuts their terms where any block begins or ends.
func (r *run) planInLockstep(share int) {
	r.borders = bordersOf(r.deal.Homes.Filled(), r.inner())
	for _, w := range r.workloads(r.deal) {
		for side, staged := range w.staged {
			r.stages[side] = r.stages[side] || len(staged) > 0
		}
	}
	r.loads = r.workloads(r.deal)
	all, room := &workload{}, maxPanel
	for _, w := range r.loads {
		all.terms, room = append(all.terms, w.terms...), min(room, r.room(w.device, share))
	}
	for side := range all.staged {
		if r.stages[side] {
			all.staged[side] = []plan.Region{plan.Whole(r.factors[side].shape)}
		}
	}
	panels := r.product.panels(all, all.bounds(plan.Whole(r.shape)), room)
	for _, w := range r.loads {
		r.panels = append(r.panels, slices.DeleteFunc(slices.Clone(panels), func(panel plan.Region) bool { return w.bounds(panel).Empty() }))
	}
}

// bordersOf returns, for each axis, where blocks without gaps along it begin and end.
func bordersOf(homes plan.Placement, axes int) [][]int {
	borders := make([][]int, axes)
	for axis := range borders {
		for _, home := range homes {
			if r := home.Region[axis]; r.Step == 1 {
				borders[axis] = append(borders[axis], r.Start, r.Last()+1)
			}
		}
		slices.Sort(borders[axis])
		borders[axis] = slices.Compact(borders[axis])
	}
	return borders
}

// cells cuts a region of the space at the borders.
func (l lockstep) cells(region plan.Region) []plan.Region {
	cells := []plan.Region{region}
	if region.Empty() {
		return cells
	}
	for axis, borders := range l.borders {
		all, whole := region[axis], cells
		cells = nil
		next, _ := slices.BinarySearch(borders, all.Start+1)
		for start := all.Start; start <= all.Last(); next++ {
			stop := all.Last() + 1
			if next < len(borders) {
				stop = min(stop, borders[next])
			}
			if part := all.Intersect(plan.Span(start, stop)); part.Count > 0 {
				for _, cell := range whole {
					cells = append(cells, cell.With(axis, part))
				}
			}
			start = stop
		}
	}
	return cells
}
