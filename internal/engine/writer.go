package engine

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// After this many small writes under one reader, it gets the whole buffer, and later ones cost it nothing.
const maxSavedParts = 16

// writer readies the buffers of one write, and keeps the old elements for those who still read them.
type writer struct {
	*storage
	step     *Step
	target   *Array
	written  []plan.Region // in the storage's indices
	entries  []int
	replace  bool     // every element of the regions is written
	relocate bool     // the write reads elements that it overwrites, so it needs new buffers
	spared   *storage // a reader that needs no old elements
	exposed  []*Expr
	copies   []exchange.Piece // within devices, before the write
	asides   []int            // the devices on which old elements are copied aside
}

func (s *Step) writer(a *Array, regions []plan.Region) *writer {
	if a.base.touch(); a.base.retiredBy != 0 {
		s.refusal = errOwnWhole
	}
	w := &writer{storage: a.base.storage, step: s, target: a, written: make([]plan.Region, len(regions))}
	for i, region := range regions {
		w.written[i] = a.view.Image(region)
	}
	written := plan.FinderOf(w.written)
	w.entries = slices.DeleteFunc(s.entries(a), func(entry int) bool { return !written.Meets(w.dir.Entries[entry].Region) })
	return w
}

// stale reports whether some buffer that is written has elements that are not valid.
func (w *writer) stale() bool {
	return slices.ContainsFunc(w.entries, func(entry int) bool { return !w.dir.Entries[entry].Whole() })
}

// open returns where to write, in the target's indices. The directory learns of it when the step is done.
func (w *writer) open() (places []Place) {
	s, a, shown, all := w.step, w.target, w.target.view.Shown(), w.target.view.Whole()
	w.exposed = w.storage.exposed(shown, w.spared)
	if w.stale() {
		s.amend(w.storage)
		w.saveElsewhere()
	}
	places = process.scratch.places.take(len(w.entries))[:0]
	for _, entry := range w.entries {
		part, _ := shown.Intersect(w.dir.Entries[entry].Region)
		box, _ := a.view.Preimage(part, all)
		places = append(places, w.openEntry(entry, part).seen(a.view, box))
	}
	s.Move(w.copies, w.DType, exchange.Purpose{})
	for _, on := range w.asides { // a failure must not cost the readers their values too
		s.Confirm(on)
	}
	s.after = append(s.after, func() {
		if a.local {
			w.dir.WriteOn(a.device, w.written...)
		} else {
			w.dir.Write(w.written...)
		}
		if w.loss != nil && !w.damaged() {
			w.loss = nil
		}
	})
	return places
}

// openEntry returns the buffer in which a part of an entry is to be written.
func (w *writer) openEntry(entry int, part plan.Region) Place {
	e := w.dir.Entries[entry]
	if len(e.Valid) == 0 {
		w.step.allocate(w.storage, entry)
		w.step.Writes(w.dir.Entries[entry].Buffer, w.written)
		return w.place(entry)
	}
	readers, relocate := w.readersOf(part), w.relocate
	for _, leaf := range readers {
		relocate = relocate || 2*part.Size() >= e.Region.Size() || len(leaf.savedNear(e.Region)) >= maxSavedParts
	}
	if relocate {
		return w.relocateEntry(entry, part, readers)
	}
	w.setAside(readers, entry, part)
	w.step.Writes(e.Buffer, w.written)
	w.step.Overwrites()
	return w.place(entry)
}

// relocateEntry gives an entry a new buffer, with the elements that the write leaves, and the readers the old one.
func (w *writer) relocateEntry(entry int, part plan.Region, readers []*Expr) Place {
	s, e, old := w.step, w.dir.Entries[entry], w.place(entry)
	fresh := s.leaseFor(w.storage, e.Device, e.Region)
	s.save(readers, savedPart{e.Buffer, old, e.Valid})
	s.after = append(s.after, func() {
		if w.dir.Entries[entry].Buffer, e.Buffer.Owner = fresh, nil; len(readers) == 0 {
			s.op.release(e.Buffer)
		}
	})
	place, kept := w.placeIn(fresh, e.Region), e.Valid
	if w.replace {
		kept = kept.Without(part)
	}
	for _, region := range kept {
		w.copies = append(w.copies, Piece(place, old.Part(region)))
	}
	return place
}

// saveElsewhere keeps the old elements that no written buffer has. They stay on the devices that have them.
func (w *writer) saveElsewhere() {
	if len(w.exposed) == 0 {
		return
	}
	var valid []plan.Region
	for _, entry := range w.entries {
		valid = append(valid, w.dir.Entries[entry].Valid...)
	}
	held := plan.FinderOf(valid)
	for _, region := range w.written {
		for _, source := range w.dir.Sources(held.Outside(region), w.dir.Entries[w.entries[0]].Device) {
			w.setAside(w.readersOf(source.Region), source.Holding, source.Region)
		}
	}
}

// setAside copies a part of an entry for its readers, within its device.
func (w *writer) setAside(readers []*Expr, entry int, part plan.Region) {
	if len(readers) == 0 {
		return
	}
	e := &w.dir.Entries[entry]
	lease := w.step.LeaseAside(e.Device, w.bytes(part))
	w.asides = append(w.asides, e.Device)
	aside := savedPart{lease, w.placeIn(lease, part), e.Valid.Intersect(part)}
	w.step.save(readers, aside)
	w.copies = append(w.copies, Piece(aside.place, w.place(entry).Part(part)))
}

func (w *writer) readersOf(part plan.Region) (readers []*Expr) {
	for _, leaf := range w.exposed {
		if leaf.stillReadsAny(part) {
			readers = append(readers, leaf)
		}
	}
	return readers
}

// save gives old elements to the leaves that read them, when the step is done.
func (s *Step) save(leaves []*Expr, part savedPart) {
	for _, leaf := range leaves {
		own := savedPart{lease: part.lease, place: part.place}
		for _, valid := range part.valid {
			own.valid = append(own.valid, leaf.stillReads(valid)...)
		}
		s.after = append(s.after, func() { leaf.keep(own) })
	}
}
