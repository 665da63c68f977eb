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
			reads = reads || len(leaf.current) > 0
			if leaf.current.Overlaps(written) && pending.wanted(wanted) && !listed[leaf] {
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

// outside returns the elements of a region that have not been saved.
func (s savedParts) outside(region plan.Region) plan.Set {
	rest := plan.SetOf(region)
	for _, part := range s {
		rest = rest.Without(part.valid...)
	}
	return rest
}

// within counts the saved parts that overlap a region.
func (s savedParts) within(region plan.Region) (count int) {
	for _, part := range s {
		if part.place.Extent.Overlaps(region) {
			count++
		}
	}
	return count
}
