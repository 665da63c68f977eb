package engine

import (
	"slices"
	"weak"
)

// undoLog is the storages and leaves that a rehearsal has changed, as they were.
type undoLog struct {
	storages map[*storage]condition
	leaves   map[*Expr]reading
}

// touch must come before any change to a storage's condition, its directory and its readers included.
func (st *storage) touch() {
	if r := process.rehearsal; r != nil && st.rehearsal == nil {
		r.undo.keep(st)
	}
}

func (u undoLog) keep(st *storage) {
	if _, kept := u.storages[st]; kept {
		return
	}
	old := st.condition
	if st.readers != nil {
		old.readers = st.readers.clone()
	}
	if st.dir != nil {
		// The log must not keep a buffer alive that the rehearsal gives up, so that goes on with twins of the leases.
		old.dir = st.dir.Clone()
		for i := range st.dir.Entries {
			e := &st.dir.Entries[i]
			e.Buffer = process.fabric.Budget.Twin(e.Buffer)
		}
	}
	u.storages[st] = old
}

// touch must come before a leaf of a pending storage is given old elements.
func (e *Expr) touch(reader *storage) {
	r := process.rehearsal
	if r == nil || reader.rehearsal != nil {
		return
	}
	if _, kept := r.undo.leaves[e]; !kept {
		r.undo.leaves[e] = e.reading
		if e.old != nil {
			e.old = e.old.clone()
		}
	}
}

func (u undoLog) restore() {
	for st, old := range u.storages {
		st.condition = old
	}
	for e, old := range u.leaves {
		e.reading = old
	}
}

func (r *readers) clone() *readers {
	c := &readers{effort: r.effort, kept: r.kept}
	for _, g := range r.groups {
		c.groups = append(c.groups, readerGroup{g.region, slices.Clone(g.storages)})
		c.finder.Add(g.region)
	}
	return c
}

func (o *oldElements) clone() *oldElements {
	c := &oldElements{parts: slices.Clone(o.parts)}
	for _, part := range o.parts {
		c.finder.Add(part.place.Extent)
	}
	return c
}

// Spare returns a way back to an array, for when the rehearsal is over, which does not keep its memory in use until then.
// It is for those that a real run would let go of when a device is full.
func (r *Rehearsal) Spare(a *Array) (back func() *Array) {
	trace, same := a.Trace(), weak.Make(a)
	st := trace.storage.Value()
	if st == nil {
		return func() *Array { return a }
	}
	process.Lock()
	defer process.Unlock()
	r.spared = append(r.spared, st)
	return func() *Array {
		if a := same.Value(); a != nil {
			return a
		}
		return trace.follow(st)
	}
}

// freeSpared stands in for the functions of OnPressure, which would drop arrays for good.
func (r *Rehearsal) freeSpared() (freed bool) {
	for _, st := range r.spared {
		if !st.wanted(map[*storage]bool{}) {
			st.touch()
			for _, e := range st.dir.Entries {
				process.op.release(e.Buffer)
			}
			freed = true
		}
	}
	return freed
}
