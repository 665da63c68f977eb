package launch

import (
	"slices"
	"sort"

	"github.com/xrepl-go/xrepl/internal/plan"
)

// MinInterior is the fewest bytes of a block whose copy would take longer than the launches for its edges. Only tests change it.
var MinInterior = 256 << 10

// workload splits an assignment into edges and an interior, where that spares the copy of a large block.
// It adds the elements that the teams may change to changed, by bundle.
func (p *planner) workload(own assignment, all []traffic, changed []spans) workload {
	s, interior := workload{device: own.device, teams: own.teams.Len()}, own.teams
	split := make([]bool, len(all))
	for i, t := range all {
		if !t.contended && !t.summed {
			interior, split[i] = p.interior(own, i, interior)
		}
	}
	s.parts = slices.DeleteFunc([]span{{Start: own.teams.Start, Stop: interior.Start}, interior, {Start: interior.Stop, Stop: own.teams.Stop}},
		func(teams span) bool { return teams.Len() == 0 })
	s.windows = make([][]window, len(all))
	for i, t := range all {
		footprints := p.footprints(i, own.teams)
		if apart := p.footprints(i, s.parts...); split[i] && divides(apart, footprints[0]) {
			footprints = apart
		}
		for _, f := range footprints {
			w := windowOf(f, t, func(s spans) []plan.Region { return s.regions(p.layouts[i].shape) })
			w.hull = f.all().hull()
			s.windows[i], changed[i] = append(s.windows[i], w), union(changed[i], f.changed())
		}
	}
	return s
}

func (p *planner) footprints(bundle int, parts ...span) (footprints []footprint[spans]) {
	for _, teams := range parts {
		footprints = append(footprints, p.prove(teams).bundles[bundle])
	}
	return footprints
}

// divides reports whether the parts change no element twice, and none that the whole does not. A proof about fewer teams can
// be looser, and a window is written back as far as its proof goes, which would undo another device's writes.
func divides(parts []footprint[spans], whole footprint[spans]) bool {
	var changed []spans
	for _, f := range parts {
		changed = append(changed, f.changed())
	}
	return !overlap(changed...) && union(append(changed, whole.changed())...).size() == whole.changed().size()
}

// interior narrows some teams of an assignment to those that keep to the device's block of a bundle, and reports whether the bundle gains by that.
func (p *planner) interior(own assignment, bundle int, teams span) (span, bool) {
	block := p.layouts[bundle].own(own.device)
	keeps := func(start, stop int) bool {
		return p.prove(span{Start: start, Stop: stop}).bundles[bundle].all().outside(block) == 0
	}
	middle := teams.Start + teams.Len()/2
	if block.Len()*p.layouts[bundle].bytes < MinInterior || keeps(own.teams.Start, own.teams.Stop) || !keeps(middle, middle+1) {
		return teams, false
	}
	start := teams.Start + firstNear(middle-teams.Start, func(n int) bool { return keeps(teams.Start+n, middle+1) })
	stop := teams.Stop - firstNear(teams.Stop-middle-1, func(n int) bool { return keeps(start, teams.Stop-n) })
	return span{Start: start, Stop: stop}, true
}

// firstNear is sort.Search for an answer that is likely to be small.
func firstNear(n int, holds func(int) bool) int {
	bound := 1
	for bound < n && !holds(bound) {
		bound *= 2
	}
	return sort.Search(min(bound, n), holds)
}
