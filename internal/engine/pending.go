package engine

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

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
		h.expect(h.expr)
	}
}

// expect makes e, which reads arrays, a pending array's expression. Writes to those then spare it for as long as it is wanted.
func (h *handle) expect(e *Expr) {
	h.follow()
	h.record(e)
	process.pending.add(h.storage, func(st *storage) bool { return st.expr != nil })
}

// record makes e the storage's expression, and enlists it with the arrays that it reads.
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

// Eval computes a if it is pending. A partial array stays so.
func (a *Array) Eval() error { return Do("Eval", func(op *Op) error { return op.Eval(a) }) }

// Eval computes a if it is pending, and refuses it if it has lost elements. A partial array stays so.
func (op *Op) Eval(a *Array) error {
	if op.retired(a.base.storage) {
		return errRetired
	}
	if err := a.intact(); err != nil {
		return err
	}
	return op.evaluate(a.base.storage)
}

// Settle leaves each array computed, so that Locate can find its elements.
func (op *Op) Settle(arrays ...*Array) error {
	for _, a := range arrays {
		if err := op.Eval(a); err != nil {
			return err
		}
		if err := op.combine(a.base.storage); err != nil {
			return err
		}
	}
	return nil
}

// Prepare is Settle for an array that only jobs will read. One that follows from its indices alone
// stays pending: each device computes what it needs of it, and nothing moves.
func (op *Op) Prepare(a *Array) error {
	if e := a.base.expr; e != nil && len(e.ends()) == 0 {
		return op.Ready(Read(a), a.Shape())
	}
	return op.Settle(a)
}

func (op *Op) evaluate(st *storage) error {
	if st.expr == nil {
		return nil
	}
	var dir *directory
	err := op.ready(st.expr, st.Shape, st.fused)
	if err == nil {
		err = op.Step(func(s *Step) error {
			if dir = nil; st.expr == nil { // making room has computed it
				return nil
			}
			var places []Place
			dir, places = s.homes(st)
			s.Final()
			s.Run(Job{Shape: st.Shape, Value: st.expr, Targets: places, Why: exchange.Purpose{Reason: st.name}, keep: true})
			return nil
		})
	}
	if err == nil {
		if dir != nil {
			st.touch()
			st.dir, st.expr = dir, nil
		}
		if process.latest != nil && process.latest.storage == st {
			process.latest = nil
		}
		st.unwatch()
		return nil
	}
	return fmt.Errorf("computing %v: %w", st, err)
}

// Ready prepares the arrays that an expression over a shape reads, so that a job can run it.
func (op *Op) Ready(e *Expr, shape []int) error {
	if err := op.use(e.leaves()); err != nil {
		return err
	}
	return op.ready(e, shape, 0)
}

// ready computes the pending arrays that should not be fused into e, and marks the rest as fused.
// fused is how often e itself has been.
func (op *Op) ready(e *Expr, shape []int, fused int) error {
	if !e.readsPending() {
		return nil
	}
	if _, err := op.unfuse(e, fused, make([]*storage, 0, 8)); err != nil {
		return err
	}
	pending := e.pending(make([]*storage, 0, maxPending))
	if len(pending) == 0 {
		return nil
	}
	var fits bool
	if inspect(e, shape, true, func(l *lowering) { fits = l.fits() }); !fits {
		for _, leaf := range e.leaves() {
			if err := op.evaluate(leaf.source); err != nil {
				return err
			}
		}
	}
	for _, st := range pending {
		st.touch()
		st.fused++
	}
	return nil
}

// unfuse computes the pending arrays under e that have been fused before, other than as a part of e, or
// of which only a part is read: fusing the parts of a stencil's earlier steps would multiply the work, as would a broadcast of a costly call.
// A whole stencil is fused a second time, and one for which there is no room always. It adds those that it has looked under to seen.
func (op *Op) unfuse(e *Expr, fused int, seen []*storage) (_ []*storage, err error) {
	for _, leaf := range e.leaves() {
		st := leaf.source
		if st.expr == nil || st.expr.form == kernel.Param || st.expr.echo {
			continue
		}
		inPart := st.expr.readsArrays() && !leaf.view.ShowsAll(st.Shape)
		again := st.fused > fused && (st.fused > 1 || !st.isStencil())
		if (again || inPart || leaf.repeatsCostly()) && !slices.Contains(op.tried, st) && op.couldHold(*st.Form) {
			op.tried = append(op.tried, st)
			if err := unlessFull(op.evaluate(st)); err != nil {
				return nil, err
			}
		}
		if st.expr != nil && !slices.Contains(seen, st) {
			if seen, err = op.unfuse(st.expr, st.fused, append(seen, st)); err != nil {
				return nil, err
			}
		}
	}
	return seen, nil
}

func unlessFull(err error) error {
	if IsFull(err) {
		return nil
	}
	return err
}

// Compute returns a computed array with the values of e, over the indices of f.Shape.
func (op *Op) Compute(f Form, e *Expr) (*Array, error) {
	if err := op.Ready(e, f.Shape); err != nil {
		return nil, err
	}
	return op.computeReady(f, e)
}

// computeReady is Compute after Ready. A second Ready would take e for an expression that is used again.
func (op *Op) computeReady(f Form, e *Expr) (a *Array, err error) {
	f.DType = e.dtype
	err = op.Step(func(s *Step) error {
		var places []Place
		a, places = s.NewArray(f)
		s.Run(op.job(f.Shape, e, places))
		return nil
	})
	return a, err
}

// job returns the job of an elementwise operation, whose operands stay where they were fetched.
func (op *Op) job(shape []int, e *Expr, targets []Place) Job {
	return Job{Shape: shape, Value: e, Targets: targets, Why: op.Purpose(exchange.Elements), keep: true}
}
