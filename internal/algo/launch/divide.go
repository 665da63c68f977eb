package launch

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
)

// An assignment is a run of teams, and the device that runs them.
type assignment struct {
	device int
	teams  span
}

// divide cuts the league into a run for each device. It follows the blocks of the heaviest bundle in which the devices then
// mostly touch their own elements. If there is none, the runs are equally long.
func (p *planner) divide() []assignment {
	leads := p.leads()
	for _, lead := range leads {
		best := p.inProportion(p.layouts[lead])
		strays := p.strays(lead, best)
		for _, falling := range []bool{false, true} {
			if strays == 0 {
				break
			}
			cut := p.atBorders(lead, falling)
			if own := p.strays(lead, cut); cut != nil && own < strays {
				best, strays = cut, own
			}
		}
		if 2*strays < p.prove(p.league()).bundles[lead].all().size() {
			return best
		}
	}
	return p.evenly()
}

// leads lists the bundles whose blocks the teams could follow, the heaviest first.
// Written bytes weigh double, since they would travel there and back.
func (p *planner) leads() (leads []int) {
	footprints := p.prove(p.league()).bundles
	weights := make([]int, len(footprints))
	for i, f := range footprints {
		weights[i] = (f.all().size() + f.writes.size()) * p.layouts[i].bytes
		if weights[i] > 0 && p.layouts[i].runs != nil {
			leads = append(leads, i)
		}
	}
	slices.SortStableFunc(leads, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	// A block or two of results should not draw all the work to their devices.
	return slices.DeleteFunc(leads, func(lead int) bool {
		return len(p.layouts[lead].runs) < min(len(p.layouts[lead].devices), p.league().Len()) && p.layouts[lead].size < p.league().Len()
	})
}

// deciding returns the elements of a bundle that decide where some teams belong:
// those that they write if the bundle is written, and else all that they touch.
func (p *planner) deciding(bundle int, teams span) spans {
	f := p.prove(teams).bundles[bundle]
	if p.prove(p.league()).bundles[bundle].writes != nil {
		return f.writes
	}
	return f.all()
}

// strays counts the deciding elements of a bundle that devices touch outside their own blocks. If two may write
// one element, all that they write counts, since it must then be merged.
func (p *planner) strays(bundle int, assignments []assignment) (n int) {
	var writes []spans
	for _, s := range assignments {
		n += p.deciding(bundle, s.teams).outside(p.layouts[bundle].own(s.device))
		writes = append(writes, p.prove(s.teams).bundles[bundle].writes)
	}
	if overlap(writes...) {
		n += union(writes...).size()
	}
	return n
}

// inProportion gives each device the share of the league that it has of an array.
func (p *planner) inProportion(l layout) (assignments []assignment) {
	for _, r := range l.runs {
		assignments = p.assign(assignments, r.device, scaled(p.league().Stop, r.elements.Stop, l.size))
	}
	return assignments
}

// atBorders cuts the league where the elements that the teams touch pass from one block to the next.
// It returns nil unless they rise with the teams, or fall.
func (p *planner) atBorders(bundle int, falling bool) (assignments []assignment) {
	league := p.league().Stop
	least := func(teams span) int {
		if touched := p.deciding(bundle, teams); len(touched) > 0 {
			return touched[0].Start
		}
		return math.MaxInt
	}
	half := span{Start: league / 2, Stop: league}
	if falling {
		half = span{Stop: league / 2}
	}
	if least(half) <= least(p.league()) {
		return nil
	}
	runs := slices.Clone(p.layouts[bundle].runs)
	if falling {
		slices.Reverse(runs)
	}
	for _, r := range runs[:len(runs)-1] {
		assignments = p.assign(assignments, r.device, sort.Search(league, func(t int) bool {
			if falling {
				return least(span{Stop: t + 1}) < r.elements.Start
			}
			return least(span{Start: t, Stop: league}) >= r.elements.Stop
		}))
	}
	return p.assign(assignments, runs[len(runs)-1].device, league)
}

// evenly divides the league among the devices that the arrays lie on, or else among all.
func (p *planner) evenly() (assignments []assignment) {
	var devices []int
	for _, l := range p.layouts {
		devices = append(devices, l.devices...)
	}
	slices.Sort(devices)
	if devices = slices.Compact(devices); devices == nil {
		devices = intmath.Counting(p.devices)
	} else if devices[0] == device.Host && len(devices) > 1 {
		devices = devices[1:]
	}
	for i, id := range devices {
		assignments = p.assign(assignments, id, scaled(p.league().Stop, i+1, len(devices)))
	}
	return assignments
}

// assign gives a device the next teams up to stop, if there are any.
func (p *planner) assign(assignments []assignment, device, stop int) []assignment {
	teams := span{Stop: stop}
	if len(assignments) > 0 {
		teams.Start = assignments[len(assignments)-1].teams.Stop
	}
	if teams.Len() == 0 {
		return assignments
	}
	return append(assignments, assignment{device, teams})
}

// scaled returns n·part/whole rounded up, where part is no more than whole.
func scaled(n, part, whole int) int {
	quotient, rest := intmath.MulDiv(n, part, whole)
	return quotient + min(rest, 1)
}
