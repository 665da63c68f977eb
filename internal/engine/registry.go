package engine

import (
	"slices"
	"weak"
)

// registry lists storages without keeping them alive.
type registry struct {
	list []weak.Pointer[storage]
	kept int // at the last pruning
}

// add lists a storage. From time to time it forgets those that are gone or no longer belong.
func (r *registry) add(st *storage, belongs func(*storage) bool) {
	if len(r.list) >= 2*r.kept+64 {
		r.list = slices.DeleteFunc(r.list, func(p weak.Pointer[storage]) bool {
			st := p.Value()
			return st == nil || !belongs(st)
		})
		r.kept = len(r.list)
	}
	r.list = append(r.list, st.weak())
}

func (r *registry) alive() []*storage {
	var alive []*storage
	for _, p := range r.list {
		if st := p.Value(); st != nil {
			alive = append(alive, st)
		}
	}
	return alive
}
