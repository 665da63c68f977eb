package engine

import (
	"errors"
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

var (
	errRetired  = errors.New("this block was a contribution to a reduction, which has since been combined; take Block again")
	errOwnWhole = errors.New("a contribution cannot be written from its own array, since reading that combines it; read WithMode(Replica) of the array instead")
)

// partial is the contributions to a reduction, one for each block.
type partial struct {
	how   kernel.Reduction
	parts []*Array // each has the whole shape, and only its own block
}

// newPartial returns a partial array, the places of its contributions, and their dtype.
// That is wider for 16-bit floats, so that they too are rounded once.
func (s *Step) newPartial(f Form, how kernel.Reduction) (*Array, []Place, kernel.DType) {
	t := f.DType
	if t.IsHalf() && how.Accumulator(t) != t {
		t = kernel.Float32
	}
	a, places := s.newContributions(f, how, t)
	return a, places, t
}

func (s *Step) newContributions(f Form, how kernel.Reduction, t kernel.DType) (a *Array, places []Place) {
	a = s.op.newArray(f)
	a.base.partial = &partial{how: how}
	for block, home := range f.Homes {
		part, place := s.NewArray(Form{DType: t, Shape: f.Shape, Homes: plan.Placement{home}, Hint: plan.On(home.Device), Order: f.Order})
		part.base.whole, part.base.part = a.base.serial, block+1
		a.base.partial.parts, places = append(a.base.partial.parts, part), append(places, place...)
	}
	return a, places
}

// combine turns a partial storage into a computed one, in place.
func (op *Op) combine(st *storage) error {
	if st.partial == nil {
		return nil
	}
	if st.serial == op.contributing {
		return errOwnWhole
	}
	return op.Step(func(s *Step) error {
		if st.partial == nil { // making room has combined it
			return nil
		}
		dir, places := s.homes(st.Form)
		s.fold(st, plan.Identity(st.Shape), places, exchange.Elements)
		s.after = append(s.after, func() {
			for block, part := range st.partial.parts {
				part.base.retiredBy, dir.Entries[block].Version = op, part.base.dir.Entries[0].Version
			}
			st.dir, st.partial = dir, nil
		})
		return nil
	})
}

// retired reports whether a storage is a contribution that an earlier operation has combined.
func (op *Op) retired(st *storage) bool { return st.retiredBy != nil && st.retiredBy != op }

// WillWrite announces a write to a, before its operands are readied. If a is a contribution, the operation
// then refuses to combine it, which would lose the write.
func (op *Op) WillWrite(a *Array) { op.contributing = a.base.whole }

// combined returns the value of a partial array as a new array of that form.
func (op *Op) combined(a *Array, f Form, cargo exchange.Cargo) (value *Array, err error) {
	err = op.Step(func(s *Step) error {
		var places []Place
		if value, places = s.NewArray(f); a.base.partial == nil { // making room has combined it
			s.deliver(input{Read(a), a.view}, places)
		} else {
			s.fold(a.base.storage, a.view, places, cargo)
		}
		return nil
	})
	return value, err
}

// fold combines the contributions that a view shows into places. Each element is combined once, in block
// order, and sent to its replicas: P of them move 2(P-1) times the array, and all get the same bits.
func (s *Step) fold(st *storage, view plan.View, places []Place, cargo exchange.Cargo) {
	why := exchange.Purpose{Cargo: cargo, Reason: "contributions to " + st.name}
	reading := len(places) == 1 && places[0].Access.Device == device.Host
	run := func(value *Expr, targets ...Place) {
		s.Run(Job{Shape: view.Shape(), Value: value, Targets: targets, Why: why, incidental: reading})
	}
	shares, spread := shareOut(places, st.DType.Size())
	wide := st.partial.how.Accumulator(st.partial.parts[0].DType())
	for _, g := range groupByContributions(st.Homes, view, shares) {
		if len(g.blocks) <= foldWidth {
			run(st.partial.chain(nil, view, g.blocks).Cast(st.DType), g.places...)
			continue
		}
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
	s.Move(spread, st.DType, exchange.Purpose{Cargo: cargo, Reason: "result of " + st.name})
}

// shareOut divides the work on each set of replicas among them. It returns their shares, and the copies
// that then give each share to the others.
func shareOut(places []Place, size int) (shares []Place, spread []exchange.Piece) {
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
		for i, part := range divide(extent, min(len(equal), extent.Size()*size/minShare)) {
			share := equal[i].Part(part)
			shares = append(shares, share)
			for _, other := range slices.Concat(equal[:i], equal[i+1:]) {
				spread = append(spread, Piece(other, share))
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
