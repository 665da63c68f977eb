package launch

import (
	"fmt"
	"slices"
	"sort"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// MinInterior is the fewest bytes of a block whose copy would take longer than the launches for its edges. Only tests change it.
var MinInterior = 256 << 10

// schedule is the plan of a launch. It is a pure value, which launches share.
type schedule struct {
	safe    bool
	steps   float64 // of a thread, at most
	shifts  []shift
	bundles []traffic
	// byRuns is set if the teams are dealt in lattices. It is the schedule that this one has beaten.
	byRuns *schedule
	depth  int // the most axes that those lattices may have
}

// shift is the work of one device. Its teams are some parts of a run, or else some lattices.
type shift struct {
	device, teams int
	parts         []span
	lattices      []lattice
	windows       [][]window // by bundle: one for all the teams, or one for each part
}

// window is the elements of a bundle that some teams can touch.
type window struct {
	reads     []plan.Region
	filled    []plan.Region // start with the array's values
	delivered []plan.Region // go back to it
	sums      []plan.Region // start from zero, and are added to it

	hull   span    // what a buffer for teams in a run has room for
	packed *packed // and one for lattices
}

func windowOf[S set[S]](f footprint[S], t traffic, regions func(S) []plan.Region) window {
	if t.summed {
		return window{reads: regions(f.reads), filled: regions(union(f.reads, f.writes)), delivered: regions(f.writes), sums: regions(f.adds)}
	}
	return window{reads: regions(f.reads), filled: regions(f.all()), delivered: regions(f.changed())}
}

// traffic says how the changes to a bundle come together.
type traffic struct {
	changed []plan.Region
	// contended says that several devices may write one element. Each then sends all that it may have written,
	// and the home takes what differs from the old values.
	contended bool
	// summed says that several devices may add to one element, and that none reads or writes those. Each then adds to zeros.
	summed bool
	why    string // more than halos may move
}

// trafficOf takes the footprint of each device. It also reports whether their atomic adds cannot be told from their other accesses.
func trafficOf[S set[S]](footprints []footprint[S]) (t traffic, tangled bool) {
	var plain, writes, adds, changed []S
	for _, f := range footprints {
		plain, writes, adds, changed = append(plain, f.reads, f.writes), append(writes, f.writes), append(adds, f.adds), append(changed, f.changed())
		if e := f.irregular; e != nil {
			t.why = fmt.Sprintf("the index of %s at %s is not affine", e.Slice, gokernel.Where(e.Pos))
		}
	}
	if !overlap(changed...) {
		return t, false
	}
	t.contended, t.summed = overlap(writes...), union(adds...).size() > 0
	return t, overlap(union(adds...), union(plain...))
}

func (p *planner) schedule() *schedule {
	p.proofs = map[span]proof{}
	stints := p.divide()
	s := &schedule{safe: true}
	var tangled int
	if s.bundles, tangled = p.traffic(stints); tangled >= 0 {
		stints = []stint{{stints[0].device, p.league()}}
		s.bundles, _ = p.traffic(stints)
		for i := range s.bundles {
			s.bundles[i].why = fmt.Sprintf("one device runs all threads, since they add to elements of %s that they may also read or write", p.name(tangled))
		}
	}
	changed := make([]spans, len(s.bundles))
	for _, own := range stints {
		proof := p.prove(own.teams)
		s.safe, s.steps = s.safe && proof.safe, max(s.steps, proof.steps)
		s.shifts = append(s.shifts, p.shift(own, s.bundles, changed))
	}
	for i, l := range p.layouts {
		s.bundles[i].changed = changed[i].regions(l.shape)
	}
	if better := p.inLattices(stints); better != nil {
		better.byRuns, s = s, better
	}
	return s
}

// traffic also returns a bundle whose atomic adds cannot be told from its other changes, or -1.
func (p *planner) traffic(stints []stint) (all []traffic, tangled int) {
	tangled = -1
	for i, l := range p.layouts {
		var footprints []footprint[spans]
		for _, s := range stints {
			footprints = append(footprints, p.prove(s.teams).bundles[i])
		}
		t, mixed := trafficOf(footprints)
		if t.why == "" && l.interleaved {
			t.why = "the blocks of " + p.name(i) + " are not runs of rows"
		}
		if all = append(all, t); mixed {
			tangled = i
		}
	}
	return all, tangled
}

// shift splits a stint into edges and an interior, where that spares the copy of a large block. It adds to what is changed, by bundle.
func (p *planner) shift(own stint, all []traffic, changed []spans) shift {
	s, interior := shift{device: own.device, teams: own.teams.Len()}, own.teams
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

// interior narrows some teams of a stint to those that keep to the device's block of a bundle, and reports whether the bundle gains by that.
func (p *planner) interior(own stint, bundle int, teams span) (span, bool) {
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
