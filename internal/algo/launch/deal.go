package launch

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/prove"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// The bounds of a search for a deal, beyond which the teams stay in runs.
const (
	maxDeals = 8  // that are tried
	maxBoxes = 32 // of a device in a bundle, and its lattices of teams
	maxDepth = 6  // axes of such a lattice; the proofs have few terms beside them
)

// dealer looks for a way to give each team to the device that holds its element of some bundle, where blocks are no runs.
type dealer struct {
	*planner
	foldings []*folding      // by bundle
	held     []map[int]boxes // by bundle and device
}

// deal is the teams of each device, and what is proven of them.
type deal struct {
	schedule
	footprints [][]footprint[boxes] // by bundle and workload
}

// inLattices returns a schedule that deals the teams in lattices, if it finds one that moves less than the assignments of runs do, or else nil.
func (p *planner) inLattices(assignments []assignment) *schedule {
	if !slices.ContainsFunc(p.layouts, func(l layout) bool { return l.interleaved && len(l.devices) > 1 }) {
		return nil
	}
	courses, d := p.courses(), dealer{planner: p}
	if len(courses) == 0 || !d.fold() {
		return nil
	}
	var best *deal
	var tried [][]workload
	least := d.costOfRuns(assignments)
	for _, c := range courses {
		if least == 0 || len(tried) == maxDeals {
			break
		}
		next := d.follow(c)
		if next == nil || slices.ContainsFunc(tried, func(s []workload) bool { return reflect.DeepEqual(s, next.workloads) }) {
			continue
		}
		tried = append(tried, next.workloads)
		if !d.examine(next) {
			continue
		}
		// Teams that each span many blocks have all gone to the one in the middle. That is worth no small gain.
		lead, cost := p.members[c.Array].Buffer, 0
		for bundle := range p.layouts {
			cost += d.cost(next, bundle)
		}
		if busy := 2*len(next.workloads) > min(len(assignments), len(d.held[lead])); cost < least && (busy || d.cost(next, lead) == 0) {
			best, least = next, cost
		}
	}
	if best == nil {
		return nil
	}
	return d.complete(best)
}

// courses lists the accesses whose elements the teams could be dealt by: the writes first, and then those to the largest bundles.
func (p *planner) courses() []prove.Course {
	rank := func(c prove.Course) (bool, int) {
		l := p.layouts[p.members[c.Array].Buffer]
		return c.Use == prove.Writes, l.size * l.bytes
	}
	courses := slices.DeleteFunc(prove.Courses(p.launch), func(c prove.Course) bool {
		return len(p.layouts[p.members[c.Array].Buffer].devices) == 1 || p.league().Len() > 1 && !slices.ContainsFunc(c.Gains, func(g int) bool { return g != 0 })
	})
	slices.SortStableFunc(courses, func(a, b prove.Course) int {
		aWrites, aBytes := rank(a)
		bWrites, bBytes := rank(b)
		if aWrites == bWrites {
			return cmp.Compare(bBytes, aBytes)
		} else if aWrites {
			return -1
		}
		return 1
	})
	return courses
}

// fold finds each bundle's digits, and the boxes that each device holds. It reports whether those are few enough.
// A bundle that is not dealt in turn takes the rounds of one with its shape that is, so that their digits match.
func (d *dealer) fold() bool {
	rounds := make([][]round, len(d.layouts))
	for i, l := range d.layouts {
		rounds[i] = l.rounds()
	}
	for i, l := range d.layouts {
		for j, other := range d.layouts {
			if slices.Equal(l.shape, other.shape) && !slices.ContainsFunc(rounds[i], func(r round) bool { return r.length > 0 }) {
				rounds[i] = rounds[j]
			}
		}
		f, held := foldingOf(l.shape, rounds[i]), map[int]boxes{}
		for _, home := range l.homes {
			own, ok := f.boxes(latticeOf(home.Region, l.shape))
			if held[home.Device] = union(held[home.Device], own); !ok || len(held[home.Device]) > maxBoxes {
				return false
			}
		}
		d.foldings, d.held = append(d.foldings, f), append(d.held, held)
	}
	return true
}

// follow gives each team to the first device that holds the element which an access takes it to. An index beyond the array wraps around.
// It returns nil if the teams of a device are too scattered.
func (d *dealer) follow(c prove.Course) *deal {
	m := d.members[c.Array]
	f, dealt := d.foldings[m.Buffer], &deal{schedule: schedule{safe: true, depth: max(1, min(len(d.foldings[m.Buffer].steps), maxDepth))}}
	lattices := map[int][]lattice{}
	parts, _ := cut(sweepOf(d.league().Lattice()), c.Steps)
	for _, part := range parts {
		s, still := along(c, part.box)
		s.element += m.Offset
		cells, ok := f.cells(s)
		if !ok {
			return nil
		}
		for _, cell := range cells {
			left := plan.Set{cell.box[1:]}
			for _, on := range d.layouts[m.Buffer].devices {
				for _, box := range boxes(left).meet(d.held[m.Buffer][on]) {
					teams := cell.teams(append(cell.box[:1:1], box...))
					teams.Axes = append(teams.Axes, still...)
					lattices[on] = append(lattices[on], teams.Sorted())
				}
				left = left.Without(d.held[m.Buffer][on]...)
			}
		}
	}
	for _, on := range d.layouts[m.Buffer].devices {
		load := workload{device: on, lattices: lattices[on]}
		for _, teams := range load.lattices {
			load.teams, dealt.depth = load.teams+teams.Size(), max(dealt.depth, len(teams.Axes))
		}
		if len(load.lattices) > maxBoxes || dealt.depth > maxDepth {
			return nil
		} else if load.teams > 0 {
			dealt.workloads = append(dealt.workloads, load)
		}
	}
	return dealt
}

// along returns the elements that an access reaches in the teams whose digits lie in a box.
// still is the axes of the teams along which the element stays the same.
func along(c prove.Course, box plan.Region) (s sweep, still []gokernel.Stride) {
	s.element = c.Origin
	for n, digits := range box {
		first, l := digits.Start, leg{digits.Count, c.Gains[n] * digits.Step, c.Steps[n] * digits.Step}
		if l.elements < 0 {
			first, l.elements, l.teams = digits.Last(), -l.elements, -l.teams
		}
		s.element, s.team = s.element+first*c.Gains[n], s.team+first*c.Steps[n]
		if l.elements == 0 {
			still = append(still, gokernel.Stride{Step: l.teams, Count: l.count})
		} else {
			s.legs = append(s.legs, l)
		}
	}
	return s, still
}
