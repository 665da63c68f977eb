package launch

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// stint is the teams that one device runs.
type stint struct {
	device int
	teams  span
}

// divide deals out the league, by rising teams. It follows the blocks of the heaviest bundle that lets each device keep to its own.
func (p *planner) divide() []stint {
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

// leads lists the bundles whose blocks the teams could follow, the heaviest first. What is written would travel twice.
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

// telling returns the elements by which a footprint is placed: those written, if the bundle is.
func (p *planner) telling(bundle int, teams span) spans {
	f := p.prove(teams).bundles[bundle]
	if p.prove(p.league()).bundles[bundle].writes != nil {
		return f.writes
	}
	return f.all()
}

// strays counts the telling elements of a bundle that devices touch outside their own blocks. If two may write
// one element, all that they write counts, since it must then be merged.
func (p *planner) strays(bundle int, stints []stint) (n int) {
	var writes []spans
	for _, s := range stints {
		n += p.telling(bundle, s.teams).outside(p.layouts[bundle].own(s.device))
		writes = append(writes, p.prove(s.teams).bundles[bundle].writes)
	}
	if overlap(writes...) {
		n += union(writes...).size()
	}
	return n
}

func (p *planner) inProportion(l layout) (stints []stint) {
	for _, r := range l.runs {
		stints = p.appendStint(stints, r.device, scaled(p.league().Stop, r.elements.Stop, l.size))
	}
	return stints
}

// atBorders cuts the league where the elements that the teams touch pass from one block to the next.
// It returns nil unless they rise with the teams, or fall.
func (p *planner) atBorders(bundle int, falling bool) (stints []stint) {
	league := p.league().Stop
	least := func(teams span) int {
		if touched := p.telling(bundle, teams); len(touched) > 0 {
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
		stints = p.appendStint(stints, r.device, sort.Search(league, func(t int) bool {
			if falling {
				return least(span{Stop: t + 1}) < r.elements.Start
			}
			return least(span{Start: t, Stop: league}) >= r.elements.Stop
		}))
	}
	return p.appendStint(stints, runs[len(runs)-1].device, league)
}

// evenly divides the league among the devices that the arrays lie on, or else among all.
func (p *planner) evenly() (stints []stint) {
	var devices []int
	for _, l := range p.layouts {
		devices = append(devices, l.devices...)
	}
	slices.Sort(devices)
	if devices = slices.Compact(devices); devices == nil {
		devices = plan.Counting(p.devices)
	} else if devices[0] == device.Host && len(devices) > 1 {
		devices = devices[1:]
	}
	for i, id := range devices {
		stints = p.appendStint(stints, id, scaled(p.league().Stop, i+1, len(devices)))
	}
	return stints
}

// appendStint gives a device the next teams up to stop, if there are any.
func (p *planner) appendStint(stints []stint, device, stop int) []stint {
	teams := span{Stop: stop}
	if len(stints) > 0 {
		teams.Start = stints[len(stints)-1].teams.Stop
	}
	if teams.Len() == 0 {
		return stints
	}
	return append(stints, stint{device, teams})
}

// scaled returns n·part/whole rounded up, where part is no more than whole.
func scaled(n, part, whole int) int {
	quotient, rest := intmath.MulDiv(n, part, whole)
	return quotient + min(rest, 1)
}
