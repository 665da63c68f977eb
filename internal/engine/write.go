package engine

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// After this many small writes under one reader, it gets the whole block, and later ones cost it nothing.
const maxSavedParts = 16

// Write sets a's elements to the values of e, over a's indices. e may read a: it sees the old values.
func (op *Op) Write(a *Array, e *Expr) error {
	if err := op.Settle(a); err != nil {
		return err
	}
	if err := op.Ready(e, a.Shape()); err != nil || a.Size() == 0 {
		return err
	}
	st := a.base.storage
	reads, shifted := readsOwnTarget(a, e)
	var alias *storage
	if reads && e.source != nil && e.source.expr != nil && e.dtype == st.DType && e.view.IsIdentity(e.source.Shape) {
		// The value will equal a. Letting it read a from now on frees it from the old elements,
		// so that a.Set(a.Mul(2)) goes in place.
		alias = e.source
	}
	e = e.Cast(st.DType)
	if shifted && 2*a.Size() < st.touched(a.view.Shown()) {
		copied, err := op.Compute(Form{Shape: a.Shape(), Homes: a.Homes()}, e)
		if err != nil {
			return err
		}
		defer op.Free(copied)
		e, shifted = Read(copied), false
	}
	return op.Step(func(s *Step) error {
		places := s.open(a, []plan.Region{plan.Whole(a.Shape())}, opening{replace: true, relocate: shifted, spared: alias})
		if e.source != nil && e.source.foreign && e.view.Shown().Size() == a.Size() { // a Go slice needs no copy on the way
			s.deliver(input{e, e.view}, places)
		} else {
			s.Run(op.job(a.Shape(), e, places))
		}
		if alias != nil && alias.expr != nil {
			s.after = append(s.after, func() { alias.record(Read(a)) })
		}
		return nil
	})
}

// readsOwnTarget reports whether e reads elements that a shows, and whether it does so at other indices.
func readsOwnTarget(a *Array, e *Expr) (reads, shifted bool) {
	var l lowering
	l.lower(e, plan.Identity(a.Shape()))
	written := a.view.Shown()
	for _, in := range l.inputs {
		if in.source == a.base.storage && in.view.Shown().Overlaps(written) {
			reads, shifted = true, shifted || !in.view.Equal(a.view)
		}
	}
	return reads, shifted
}

// touched returns the size of the blocks that a region overlaps, with a replica counted once.
func (st *storage) touched(region plan.Region) (size int) {
	for i, home := range st.Homes {
		if home.Region.Overlaps(region) && (i == 0 || !slices.Equal(home.Region, st.Homes[i-1].Region)) {
			size += home.Region.Size()
		}
	}
	return size
}

// Homes returns every home of the elements that a shows, in a's indices: a write must reach them all.
func (a *Array) Homes() plan.Placement {
	homes, _ := a.base.Homes.Seen(a.view, a.base.Shape)
	return homes
}

// Modify readies regions of a computed array for a write that changes any of their elements in place.
// It returns the places of the regions at every home.
func (s *Step) Modify(a *Array, regions []plan.Region) []Place { return s.open(a, regions, opening{}) }

type opening struct {
	replace  bool     // every element of the regions is written
	relocate bool     // the write reads elements that it overwrites, so it needs new buffers
	spared   *storage // a reader that needs no old elements
}

// open readies regions of a for a write, and returns where to write them, in a's indices.
// The readers keep the old elements, and the directory learns of the write when the step is done.
func (s *Step) open(a *Array, regions []plan.Region, how opening) (places []Place) {
	st := a.base.storage
	written := make([]plan.Region, len(regions))
	for i, region := range regions {
		written[i] = a.view.Image(region)
	}
	exposed := st.exposed(a.view.Shown(), how.spared)
	var copies []exchange.Piece
	for block, home := range st.Homes {
		if !slices.ContainsFunc(written, home.Region.Overlaps) {
			continue
		}
		part, _ := a.view.Shown().Intersect(home.Region)
		place, pieces := s.openBlock(st, block, part, exposed, how)
		box, _ := a.view.Preimage(part, plan.Whole(a.Shape()))
		places, copies = append(places, place.seen(a.view, box)), append(copies, pieces...)
	}
	s.Move(copies, st.DType, exchange.Purpose{})
	s.after = append(s.after, func() { st.dir.Write(written...) })
	return places
}

// openBlock returns where a block is to be written, and the copies within its device that come first.
func (s *Step) openBlock(st *storage, block int, part plan.Region, exposed []*Expr, how opening) (Place, []exchange.Piece) {
	home, old, lease := st.Homes[block], st.place(block), st.dir.Entries[block].Buffer
	relocate := how.relocate
	var readers []*Expr
	for _, leaf := range exposed {
		if leaf.current.Overlaps(part) {
			readers = append(readers, leaf)
			relocate = relocate || 2*part.Size() >= home.Region.Size() || leaf.saved.within(home.Region) >= maxSavedParts
		}
	}
	switch {
	case relocate:
		fresh := s.Lease(home.Device, st.bytes(home.Region))
		s.save(readers, savedPart{lease: lease, extent: home.Region})
		s.after = append(s.after, func() {
			if st.dir.Entries[block].Buffer = fresh; len(readers) == 0 {
				s.op.release(lease)
			}
		})
		place, kept := Dense(fresh, home.Region), plan.SetOf(home.Region)
		if how.replace {
			kept = kept.Without(part)
		}
		pieces := make([]exchange.Piece, len(kept))
		for i, region := range kept {
			pieces[i] = Piece(place, old.Part(region))
		}
		return place, pieces
	case len(readers) > 0:
		aside := savedPart{lease: s.Lease(home.Device, st.bytes(part)), extent: part}
		s.save(readers, aside)
		return old, []exchange.Piece{Piece(aside.place(), old.Part(part))}
	}
	return old, nil
}

// save gives old elements to the leaves that read them, when the step is done.
func (s *Step) save(leaves []*Expr, part savedPart) {
	for _, leaf := range leaves {
		own := part
		own.valid = leaf.current.Intersect(part.extent)
		s.after = append(s.after, func() {
			leaf.saved, leaf.current = append(leaf.saved, own), leaf.current.Without(part.extent)
		})
	}
}
