package engine

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// foldWidth is how many contributions one kernel combines.
const foldWidth = 32

// partial is the contributions to a reduction, one for each block.
type partial struct {
	how   kernel.Reduction
	parts []*Array // each has the whole shape, and only its own block
}

// newPartial returns a partial array, the places of its contributions, and their dtype.
// That is wider for 16-bit floats, so that they too are rounded once.
func (s *Step) newPartial(f Form, how kernel.Reduction) (*Array, []Place, kernel.DType) {
	a, t := s.op.newArray(f), f.DType
	if t.IsHalf() && how.Accumulator(t) != t {
		t = kernel.Float32
	}
	a.base.partial = &partial{how: how}
	var places []Place
	for _, home := range f.Homes {
		part, place := s.NewArray(Form{t, f.Shape, plan.Placement{home}, plan.On(home.Device)})
		a.base.partial.parts, places = append(a.base.partial.parts, part), append(places, place...)
	}
	return a, places, t
}

// combine turns a partial storage into a computed one, in place.
func (op *Op) combine(st *storage) error {
	if st.partial == nil {
		return nil
	}
	return op.Step(func(s *Step) error {
		if st.partial == nil { // making room has combined it
			return nil
		}
		dir, places := s.homes(st.Form)
		s.fold(st, places, exchange.Purpose{Reason: "contributions to " + st.name})
		s.after = append(s.after, func() {
			for _, part := range st.partial.parts {
				part.base.retired = true
			}
			st.dir, st.partial = dir, nil
		})
		return nil
	})
}

// combined returns the value of a partial storage as a new array of that form.
func (op *Op) combined(st *storage, f Form, cargo exchange.Cargo) (a *Array, err error) {
	err = op.Step(func(s *Step) error {
		var places []Place
		a, places = s.NewArray(f)
		s.fold(st, places, exchange.Purpose{Cargo: cargo, Reason: "contributions to " + st.name})
		return nil
	})
	return a, err
}

// fold combines a storage's contributions into places. It goes element by element and in block order,
// so every device, and Host, gets the same bits.
func (s *Step) fold(st *storage, places []Place, why exchange.Purpose) {
	reading := len(places) == 1 && places[0].Access.Device == device.Host
	run := func(value *Expr, targets ...Place) {
		s.Run(Job{Shape: st.Shape, Value: value, Targets: targets, Why: why, incidental: reading})
	}
	how, parts := st.partial.how, st.partial.parts
	wide := how.Accumulator(parts[0].DType())
	for _, g := range groupByContributions(st.Homes, places) {
		if len(g.blocks) <= foldWidth {
			run(st.partial.chain(nil, g.blocks).Cast(st.DType), g.places...)
			continue
		}
		for _, place := range g.places {
			total := s.Temporary(place.Access.Device, wide.Size(), place.Extent)
			var sofar *Expr
			for blocks := range slices.Chunk(g.blocks, foldWidth) {
				run(st.partial.chain(sofar, blocks), total)
				sofar = Load(wide, total)
			}
			run(sofar.Cast(st.DType), place)
		}
	}
}

// chain combines sofar, which may be nil, with the contributions of some blocks.
func (p *partial) chain(sofar *Expr, blocks []int) *Expr {
	for _, block := range blocks {
		next := Read(p.parts[block]).Cast(p.how.Accumulator(p.parts[block].DType()))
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

func groupByContributions(homes plan.Placement, places []Place) []*group {
	var groups []*group
	known := map[string]*group{}
	for _, place := range places {
		for _, overlap := range homes.Overlaps(place.Extent) {
			key := fmt.Sprint(overlap.Blocks)
			if known[key] == nil {
				known[key] = &group{blocks: overlap.Blocks}
				groups = append(groups, known[key])
			}
			known[key].places = append(known[key].places, place.Part(overlap.Region))
		}
	}
	return groups
}
