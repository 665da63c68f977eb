package engine

import (
	"slices"
	"weak"

	"github.com/xrepl-go/xrepl/internal/plan"
)

// readers lists the pending storages that read a storage, without keeping them alive. They are filed by
// region, since looking through a weak pointer during a collection keeps the target alive: a loop of writes
// that looked at every reader would never let one go, and would slow down as they mount up.
type readers struct {
	groups []readerGroup
	finder plan.Finder // of the groups' regions
	effort int         // spent on filing, and on empty groups, since the last pruning
	kept   int         // at the last pruning
}

type readerGroup struct {
	region   plan.Region
	storages []weak.Pointer[storage]
}

const (
	recentGroups = 8 // among which a new reader looks for its region
	maxRefiled   = 8 // regions under which a reader is filed anew
)

func (r *readers) add(st *storage, region plan.Region) {
	r.prune()
	r.file(st.weak(), region)
}

// file keeps no reference to region.
func (r *readers) file(st weak.Pointer[storage], region plan.Region) {
	r.effort++
	for i := len(r.groups) - 1; i >= max(0, len(r.groups)-recentGroups); i-- {
		if g := &r.groups[i]; slices.Equal(g.region, region) {
			if len(g.storages) == 0 || g.storages[len(g.storages)-1] != st {
				g.storages = append(g.storages, st)
			}
			return
		}
	}
	own := append(make(plan.Region, 0, len(region)), region...)
	r.groups = append(r.groups, readerGroup{own, []weak.Pointer[storage]{st}})
	r.finder.Add(own)
}

// prune forgets the readers that are gone or computed, from time to time.
func (r *readers) prune() {
	if r.effort < r.kept+16 {
		return
	}
	r.effort, r.kept = 0, 0
	for i := range r.groups {
		g := &r.groups[i]
		g.storages = slices.DeleteFunc(g.storages, func(p weak.Pointer[storage]) bool { return stillPending(p) == nil })
		r.kept += len(g.storages)
	}
	r.groups = slices.DeleteFunc(r.groups, func(g readerGroup) bool { return len(g.storages) == 0 })
	if len(r.groups) < r.finder.Len() {
		r.finder = plan.Finder{}
		for _, g := range r.groups {
			r.finder.Add(g.region)
		}
	}
}

func stillPending(p weak.Pointer[storage]) *storage {
	if st := p.Value(); st != nil && st.expr != nil {
		return st
	}
	return nil
}

// exposed returns the leaves that would see a write to a region of st. It leaves out those of spared, if that is set:
// a pending storage that is about to lose its expression.
//
// On the way it unfiles the readers that a write there cannot reach any more, so that the next does not look at them.
// It unfiles the dead ones too, which get no old elements and so would stay within reach until they are collected.
func (st *storage) exposed(written plan.Region, spared *storage) (leaves []*Expr) {
	enlistLatest()
	if st.readers == nil {
		return nil
	}
	var unreached []readerGroup
	// If the write fails, spared keeps its expression, so what only it reads must stay filed.
	wanted, wantedIfItFails, listed := map[*storage]bool{spared: false}, map[*storage]bool{}, map[*Expr]bool{}
	for i := range st.readers.finder.Overlapping(written) {
		g := &st.readers.groups[i]
		rest := readerGroup{region: g.region}
		g.storages = slices.DeleteFunc(g.storages, func(p weak.Pointer[storage]) bool {
			pending, reads, reached := stillPending(p), false, false
			if pending == nil {
				return true
			}
			for _, leaf := range pending.expr.leaves() {
				if leaf.source != st {
					continue
				}
				if reads = reads || leaf.current > 0; !leaf.stillReadsAny(written) {
					continue
				}
				if reached = true; pending.wanted(wanted) && !listed[leaf] {
					leaf.touch(pending)
					leaves, listed[leaf] = append(leaves, leaf), true
				}
			}
			if reads && !reached {
				rest.storages = append(rest.storages, p)
			}
			return !reached || !pending.wanted(wanted) && !pending.wanted(wantedIfItFails)
		})
		if len(g.storages) == 0 {
			st.readers.effort++
		}
		if rest.storages != nil {
			unreached = append(unreached, rest)
		}
	}
	for _, g := range unreached {
		st.readers.refile(g, written)
	}
	st.readers.prune()
	return leaves
}

// refile files readers under what they read outside a region, unless that has too many parts.
func (r *readers) refile(g readerGroup, outside plan.Region) {
	rest := g.region.Without(outside)
	if len(rest) > maxRefiled {
		rest = plan.Set{g.region}
	}
	for _, region := range rest {
		for _, st := range g.storages {
			r.file(st, region)
		}
	}
}

// wanted reports whether anything may still ask for a pending storage's values.
func (st *storage) wanted(known map[*storage]bool) bool {
	if _, ok := known[st]; !ok {
		known[st] = st.named() || st.readers != nil && slices.ContainsFunc(st.readers.groups, func(g readerGroup) bool {
			return slices.ContainsFunc(g.storages, func(p weak.Pointer[storage]) bool {
				pending := stillPending(p)
				return pending != nil && pending.wanted(known)
			})
		})
	}
	return known[st]
}
