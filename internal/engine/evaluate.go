package engine

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/exchange"
)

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

// Computed says whether a's elements lie in buffers as they are, so that Settle would do nothing.
func (op *Op) Computed(a *Array) bool {
	return a.base.expr == nil && a.base.partial == nil && !op.retired(a.base.storage) && a.intact() == nil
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
