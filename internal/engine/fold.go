package engine

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

const (
	foldWidth = 32       // contributions that one kernel combines
	minShare  = 64 << 10 // bytes that are worth a launch on one more device
)

// fold combines the contributions that a view shows into places. Each element is combined once, in block
// order, and sent to its replicas: P of them move 2(P-1) times the array, and all get the same bits.
func (s *Step) fold(st *storage, view plan.View, places []Place, cargo exchange.Cargo) {
	j := Job{
		Shape: view.Shape(), Why: exchange.Purpose{Cargo: cargo, Reason: "contributions to " + st.name},
		folds: st.partial, incidental: len(places) == 1 && places[0].Access.Device == device.Host,
	}
	story := s.Story()
	shares, spread := shareOut(places, st.DType, view, story)
	groups := groupByContributions(st.Homes, view, shares)
	if turns := st.turnsToFold(groups); turns == 1 {
		for _, g := range groups {
			s.foldGroup(st, view, j, *g)
		}
	} else {
		for _, g := range groups {
			for _, place := range g.places {
				for _, part := range place.parts(divide(place.Extent, turns)) {
					s.Phase(func() { s.foldGroup(st, view, j, group{g.blocks, []Place{part}}) })
				}
			}
		}
	}
	s.Move(spread, st.DType, exchange.Purpose{Cargo: cargo, Reason: "result of " + st.name, Story: story})
}

// turnsToFold says into how many parts to cut each place, so that the contributions which a device
// receives for one of them, with their packing, take no more room than a block.
func (st *storage) turnsToFold(groups []*group) int {
	room, most, received := minShare, 0, map[int]int{}
	for _, home := range st.Homes {
		room = max(room, home.Region.Size())
	}
	for _, g := range groups {
		for _, place := range g.places {
			for _, block := range g.blocks {
				if on := place.Access.Device; st.Homes[block].Device != on {
					received[on] += place.Extent.Size()
					most = max(most, received[on])
				}
			}
		}
	}
	if most < room {
		return 1
	}
	return 2*most/room + 1
}

// foldGroup runs j for the places of a group, with the combination of its contributions as the value.
func (s *Step) foldGroup(st *storage, view plan.View, j Job, g group) {
	run := func(value *Expr, targets ...Place) {
		j.Value, j.Targets = value, targets
		s.Run(j)
	}
	if len(g.blocks) <= foldWidth {
		run(st.partial.chain(nil, view, g.blocks).Cast(st.DType), g.places...)
		return
	}
	wide := st.partial.how.Accumulator(st.partial.parts[0].DType())
	for _, place := range g.places {
		total := s.Temporary(place.Access.Device, wide.Size(), place.Extent)
		var sofar *Expr
		for blocks := range slices.Chunk(g.blocks, foldWidth) {
			run(st.partial.chain(sofar, view, blocks), total)
			sofar = Load(wide, total)
		}
		run(sofar.Cast(st.DType), place)
	}
}

// shareOut divides the work on each set of replicas among them. It returns their shares, and the copies
// that then give each share to the others.
func shareOut(places []Place, t kernel.DType, view plan.View, story *exchange.Story) (shares []Place, spread []exchange.Piece) {
	var replicas [][]Place
	known := map[string]int{}
	for _, place := range places {
		key := fmt.Sprint(place.Extent)
		if _, ok := known[key]; !ok {
			known[key], replicas = len(replicas), append(replicas, nil)
		}
		replicas[known[key]] = append(replicas[known[key]], place)
	}
	for _, equal := range replicas {
		extent := equal[0].Extent
		for i, part := range divide(extent, min(len(equal), extent.Size()*t.Size()/minShare)) {
			share := equal[i].Part(part)
			shares = append(shares, share)
			for _, other := range slices.Concat(equal[:i], equal[i+1:]) {
				spread = append(spread, Piece(other, share))
			}
			if story != nil {
				c := &exchange.Chunk{Shape: view.Shape(), DType: t, Region: part}
				for _, replica := range equal {
					tell(story, c, Piece(replica, share), nil)
				}
			}
		}
	}
	return shares, spread
}

// divide cuts a region into at most n parts that have elements, along its first axis that allows n.
func divide(r plan.Region, n int) (parts []plan.Region) {
	axis := slices.IndexFunc(r, func(along plan.Range) bool { return along.Count >= n })
	if n <= 1 || axis < 0 {
		return plan.SetOf(r)
	}
	for i, along := 0, r[axis]; i < n; i++ {
		first, next := along.Count*i/n, along.Count*(i+1)/n
		parts = append(parts, r.With(axis, plan.Strided(along.At(first), along.Step, next-first)))
	}
	return parts
}

// chain combines sofar, which may be nil, with the contributions of some blocks.
func (p *partial) chain(sofar *Expr, view plan.View, blocks []int) *Expr {
	for _, block := range blocks {
		next := Read(p.parts[block].seenAs(view)).Cast(p.how.Accumulator(p.parts[block].DType()))
		if sofar == nil {
			sofar = next
		} else {
			sofar = Apply(p.how.Op(), sofar, next)
		}
	}
	return sofar
}

// group is places whose elements all have contributions from the same blocks.
type group struct {
	blocks []int
	places []Place
}

func groupByContributions(homes plan.Placement, view plan.View, places []Place) []*group {
	var groups []*group
	known, finder := map[string]*group{}, homes.Finder()
	for _, place := range places {
		for _, overlap := range finder.Overlaps(view.Image(place.Extent)) {
			box, _ := view.Preimage(overlap.Region, place.Extent)
			key := fmt.Sprint(overlap.Blocks)
			if known[key] == nil {
				known[key] = &group{blocks: overlap.Blocks}
				groups = append(groups, known[key])
			}
			known[key].places = append(known[key].places, place.Part(box))
		}
	}
	return groups
}
