package launch

import "fmt"

// schedule is the plan of a launch. It is a pure value, which launches share.
type schedule struct {
	safe      bool
	steps     float64 // of a thread, at most
	workloads []workload
	bundles   []traffic
	// byRuns is set if the teams are dealt in lattices. It is the schedule that this one has beaten.
	byRuns *schedule
	depth  int // the most axes that those lattices may have
}

// workload is the work of one device. Its teams are some parts of a run, or else some lattices.
type workload struct {
	device, teams int
	parts         []span
	lattices      []lattice
	windows       [][]window // by bundle: one for all the teams, or one for each part
}

// schedule plans the launch in runs of teams, and then looks for lattices that do better.
func (p *planner) schedule() *schedule {
	p.proofs = map[span]proof{}
	assignments := p.divide()
	s := &schedule{safe: true}
	var tangled int
	if s.bundles, tangled = p.traffic(assignments); tangled >= 0 {
		assignments = []assignment{{assignments[0].device, p.league()}}
		s.bundles, _ = p.traffic(assignments)
		for i := range s.bundles {
			s.bundles[i].why = fmt.Sprintf("one device runs all threads, since they add to elements of %s that they may also read or write", p.name(tangled))
		}
	}
	changed := make([]spans, len(s.bundles))
	for _, own := range assignments {
		proof := p.prove(own.teams)
		s.safe, s.steps = s.safe && proof.safe, max(s.steps, proof.steps)
		s.workloads = append(s.workloads, p.workload(own, s.bundles, changed))
	}
	for i, l := range p.layouts {
		s.bundles[i].changed = changed[i].regions(l.shape)
	}
	if better := p.inLattices(assignments); better != nil {
		better.byRuns, s = s, better
	}
	return s
}

// traffic is trafficOf for each bundle. tangled is the number of one that is, or -1.
func (p *planner) traffic(assignments []assignment) (all []traffic, tangled int) {
	tangled = -1
	for i, l := range p.layouts {
		var footprints []footprint[spans]
		for _, s := range assignments {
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
