package engine

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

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

// unfuse computes the pending arrays under e whose work would be repeated if they were fused into it:
//   - one that has been fused before, other than as a part of e, though a stencil is fused twice;
//   - one of which only a part is read, as each step of a stencil reads several parts of the step before;
//   - a costly one that is broadcast.
//
// An array for which there is no room stays pending. unfuse returns seen, with those that it has looked under added.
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

// isStencil reports whether a pending storage only adds, subtracts and multiplies several views of one computed array,
// whose elements are no larger than its own. Computing it within a kernel then reads no more memory than loading it would.
func (st *storage) isStencil() (is bool) {
	inspect(st.expr, st.Shape, true, func(l *lowering) {
		if !l.fits() || len(l.inputs) < 2 {
			return
		}
		source := l.inputs[0].source
		is = source != nil && source.DType.Size() <= st.DType.Size() &&
			!slices.ContainsFunc(l.inputs, func(in input) bool { return in.source != source }) &&
			!slices.ContainsFunc(l.done, func(d lowered) bool {
				return d.form == kernel.Call ||
					d.form == kernel.Apply && d.op != kernel.Add && d.op != kernel.Sub && d.op != kernel.Mul && d.op != kernel.Neg
			})
	})
	return is
}

// From this many points on, to repeat a function such as Exp or Pow takes longer than a kernel of its own.
const manyRepeats = 1 << 20

// repeatsCostly reports whether a leaf shows elements of a pending array more than once, and that has a costly call in it.
func (e *Expr) repeatsCostly() bool {
	points := e.view.Size()
	return points > plan.Size(e.source.Shape) && slices.ContainsFunc(e.pending(make([]*storage, 0, maxPending)), func(st *storage) bool {
		return st.expr.costly || points >= manyRepeats && st.expr.op != nil && st.expr.op.ULPs > 0
	})
}
