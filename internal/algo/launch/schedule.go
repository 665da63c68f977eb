package launch

import "fmt"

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
		all = append(all, t)
		if mixed {
			tangled = i
		}
	}
	return all, tangled
}
