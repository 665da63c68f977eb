package engine

import (
	"slices"
	"weak"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// readers lists the pending storages that read a storage, without keeping them alive.
type readers struct {
	list []reader
	kept int // at the last pruning
}

// reader has its region beside it, since looking through a weak pointer during a collection keeps the
// target alive: a loop of writes that looked at every reader would never let one go.
type reader struct {
	storage weak.Pointer[storage]
	region  plan.Region
}

func (r *readers) add(st *storage, region plan.Region) {
	if len(r.list) >= 2*r.kept+16 {
		r.list = slices.DeleteFunc(r.list, func(e reader) bool { return e.pending() == nil })
		r.kept = len(r.list)
	}
	r.list = append(r.list, reader{st.weak(), region})
}

func (r reader) pending() *storage {
	if st := r.storage.Value(); st != nil && st.expr != nil {
		return st
	}
	return nil
}

// exposed returns the leaves that would see a write to a region of st, and forgets the readers that
// no write can reach any more. spared, if set, is a pending storage that is about to lose its expression.
func (st *storage) exposed(written plan.Region, spared *storage) []*Expr {
	var leaves []*Expr
	wanted, listed := map[*storage]bool{spared: false}, map[*Expr]bool{}
	st.readers.list = slices.DeleteFunc(st.readers.list, func(r reader) bool {
		if !r.region.Overlaps(written) {
			return false
		}
		pending, reads := r.pending(), false
		if pending == nil {
			return true
		}
		for _, leaf := range pending.expr.leaves() {
			if leaf.source != st {
				continue
			}
			reads = reads || leaf.current > 0
			if len(leaf.stillReads(written)) > 0 && pending.wanted(wanted) && !listed[leaf] {
				leaves, listed[leaf] = append(leaves, leaf), true
			}
		}
		return !reads
	})
	return leaves
}

// wanted reports whether anything may still ask for a pending storage's values.
func (st *storage) wanted(known map[*storage]bool) bool {
	if _, ok := known[st]; !ok {
		known[st] = st.named() || slices.ContainsFunc(st.readers.list, func(r reader) bool {
			pending := r.pending()
			return pending != nil && pending.wanted(known)
		})
	}
	return known[st]
}

// savedPart is old elements of a storage, kept for the leaves that were recorded before a write.
type savedPart struct {
	lease *device.Lease
	place Place
	valid plan.Set // what the leaf shows of it, without what earlier writes had already changed
}

type savedParts []savedPart

func (s savedParts) Len() int { return len(s) }

func (s savedParts) Holding(i int) plan.Holding {
	return plan.Holding{Device: s[i].lease.Device, Valid: s[i].valid}
}

// keep gives a leaf old elements. Those of replicas may repeat what it has.
func (e *Expr) keep(part savedPart) {
	for _, valid := range part.valid {
		e.current -= e.unsaved(valid).Size()
	}
	if e.finder == nil {
		e.finder = &plan.Finder{}
	}
	e.saved = append(e.saved, part)
	e.finder.Add(part.place.Extent)
}

// savedNear returns the leaf's saved parts whose buffers overlap a region.
func (e *Expr) savedNear(region plan.Region) (near savedParts) {
	if e.finder == nil {
		return nil
	}
	for i := range e.finder.Overlapping(region) {
		near = append(near, e.saved[i])
	}
	return near
}

// unsaved returns the elements of a region that the leaf has not been given.
func (e *Expr) unsaved(region plan.Region) plan.Set {
	var saved []plan.Region
	for _, part := range e.savedNear(region) {
		saved = append(saved, part.valid...)
	}
	return plan.SetOf(region).Without(saved...)
}

// stillReads returns the elements of a region that a recorded leaf reads from its source's own buffers.
func (e *Expr) stillReads(region plan.Region) plan.Set {
	if e.current == 0 {
		return nil
	}
	shown, ok := e.view.Shown().Intersect(region)
	if !ok {
		return nil
	}
	return e.unsaved(shown)
}
