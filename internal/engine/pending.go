package engine

import "github.com/xrepl-go/xrepl/internal/plan"

// A pending storage is enlisted when the storages that it reads have it among their readers. A write to one of
// those then gives it the old elements.

// maxPending is how many recorded operations an expression may be made of before it is computed.
const maxPending = 32

// Define returns a pending array with the values of e, over the indices of f.Shape. f's dtype is e's.
func (op *Op) Define(f Form, e *Expr) (*Array, error) {
	leaves := e.appendLeaves(make([]*Expr, 0, maxArity))
	if err := op.use(leaves); err != nil {
		return nil, err
	}
	f.DType = e.dtype
	a := op.newArray(f)
	st := a.base.storage
	st.expr = e
	if len(leaves) > 0 {
		enlistLatest()
		process.latest = a.base
		if pending := e.pending(make([]*storage, 0, maxPending)); len(pending) >= maxPending {
			if err := op.evaluate(st.waist(pending)); err != nil {
				return nil, err
			}
		}
	}
	for _, m := range process.watchers {
		if st.expr != nil {
			m.unused[st] = a
		}
	}
	op.unpinEarly(f.Homes)
	return a, nil
}

// waist returns where to cut a long expression: at the latest of its pending arrays that it reads twice
// and that stands for most of it, since the next operations are likely to read that again. Else at its end.
func (st *storage) waist(pending []*storage) *storage {
	reads := map[*storage]int{}
	for _, reader := range append(pending, st) {
		for _, leaf := range reader.expr.leaves() {
			reads[leaf.source]++
		}
	}
	best := st
	for _, shared := range pending {
		if reads[shared] > 1 && (best == st || shared.serial > best.serial) && 2*len(shared.expr.pending(nil)) >= maxPending {
			best = shared
		}
	}
	return best
}

// enlistLatest makes the latest pending array known to those that it reads, and lets go of it. That takes
// weak pointers, which an array that is computed at once can do without. So it is put off until there is
// a later one, a write or a collection.
func enlistLatest() {
	if h := process.latest; h != nil {
		process.latest = nil
		h.enlist(h.expr)
	}
}

// enlist makes e, which reads arrays, a pending array's expression. Writes to those then spare it for as long as it is wanted.
func (h *handle) enlist(e *Expr) {
	h.follow()
	h.record(e)
	process.pending.add(h.storage, func(st *storage) bool { return st.expr != nil })
}

// record makes e the storage's expression, and adds the storage to the readers of the arrays that e reads.
func (st *storage) record(e *Expr) {
	st.touch()
	st.expr = e
	for _, leaf := range e.leaves() {
		if leaf.handle != nil { // or else e has the leaf twice
			leaf.handle.follow()
		}
		shown := leaf.view.ShownIn(make(plan.Region, 0, plan.UsualAxes))
		leaf.handle, leaf.current = nil, shown.Size()
		if leaf.source.touch(); leaf.source.readers == nil {
			leaf.source.readers = &readers{}
		}
		leaf.source.readers.add(st, shown)
	}
}

// use notes that an operation reads the leaves' arrays, which combines the partial ones.
func (op *Op) use(leaves []*Expr) error {
	for _, leaf := range leaves {
		if op.retired(leaf.source) {
			return errRetired
		}
		if err := op.combine(leaf.source); err != nil {
			return err
		}
		if err := leaf.source.intact(&leaf.view); err != nil {
			return err
		}
		leaf.source.unwatch()
		leaf.source.spend()
	}
	return nil
}

// Keep returns a's elements as they are now. That copies nothing, and no meter takes it for a result.
func (op *Op) Keep(a *Array) (*Array, error) {
	kept, err := op.Define(a.Form(), Read(a))
	if err == nil {
		kept.base.unwatch()
	}
	return kept, err
}
