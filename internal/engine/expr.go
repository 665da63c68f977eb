package engine

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// maxArity is the most operands that an op has.
const maxArity = len(kernel.Signature{}.In)

// Expr gives a value at each index of some shape.
type Expr struct {
	form      kernel.Form
	dtype     kernel.DType
	echo      bool // it reads back what Embed has computed, which is never worth a copy of its own
	costly    bool // a call that takes far longer than to store its result and to load that
	op        *kernel.Op
	signature kernel.Signature
	function  *kernel.Function // of a call
	args      []*Expr
	scalar    kernel.Scalar
	place     *Place // of a leaf that reads no array

	// A leaf that reads an array. It belongs to one pending storage at most.
	source *storage
	handle *handle // of the source, until the leaf is enlisted
	view   plan.View
	reading
}

// reading is what writes to a leaf's source change of the leaf.
type reading struct {
	old     *oldElements // the source's that have been overwritten since, if any
	current int          // how many others it shows, once it is enlisted
}

// DType returns the type of the values.
func (e *Expr) DType() kernel.DType { return e.dtype }

// Read returns a's elements. It is valid within the operation that makes it.
func Read(a *Array) *Expr { return a.base.read(a.view) }

func (h *handle) read(v plan.View) *Expr {
	return &Expr{form: kernel.Load, dtype: h.DType, source: h.storage, handle: h, view: v}
}

// Constant returns one value everywhere. It becomes an argument of the kernel, not a part of its code.
func Constant(s kernel.Scalar) *Expr { return &Expr{form: kernel.Param, dtype: s.Type, scalar: s} }

// Integer returns an Int64 constant.
func Integer(v int) *Expr { return Constant(kernel.Int(int64(v))) }

// Number returns a constant of dtype t.
func Number(v float64, t kernel.DType) *Expr { return Constant(kernel.Float(v).Cast(t)) }

// Position returns the Int64 Σ index[i]·weights[i] over a shape.
func Position(shape, weights []int) *Expr {
	return &Expr{form: kernel.Position, dtype: kernel.Int64, place: &Place{plan.Whole(shape), device.Access{Strides: weights}}}
}

// Load returns the elements in a buffer, which must lie on the device that computes.
func Load(t kernel.DType, p Place) *Expr { return &Expr{form: kernel.Load, dtype: t, place: &p} }

// Gather returns the elements that lie index pitches beyond those of a place.
func Gather(t kernel.DType, p Place, index *Expr) *Expr {
	return &Expr{form: kernel.Gather, dtype: t, place: &p, args: []*Expr{index}}
}

// Cast converts the values.
func (e *Expr) Cast(t kernel.DType) *Expr {
	if e.dtype == t {
		return e
	}
	return &Expr{form: kernel.Cast, dtype: t, args: []*Expr{e}}
}

// Apply calls an op on arguments whose dtypes are known to suit it.
func Apply(op *kernel.Op, args ...*Expr) *Expr {
	types := make([]kernel.DType, 0, maxArity)
	for _, arg := range args {
		types = append(types, arg.dtype)
	}
	signature, err := op.Resolve(types...)
	if err != nil {
		panic(fmt.Sprintf("engine: %v of %v: %v", op, slices.Clone(types), err))
	}
	return call(op, signature, args)
}

func call(op *kernel.Op, signature kernel.Signature, args []*Expr) *Expr {
	both := &struct { // in one allocation
		Expr
		args [maxArity]*Expr
	}{Expr: Expr{form: kernel.Apply, dtype: signature.Out, op: op, signature: signature}}
	both.Expr.args = append(both.args[:0], args...)
	return &both.Expr
}

// Invoke calls a user's function on arguments that have the types of its parameters.
// An array that is defined as a costly call is never fused into what repeats its elements.
func Invoke(f kernel.Function, args []*Expr, costly bool) *Expr {
	return &Expr{form: kernel.Call, dtype: f.ResultType(), function: &f, args: args, costly: costly}
}

// leaves returns the leaves that read arrays.
func (e *Expr) leaves() []*Expr { return e.appendLeaves(make([]*Expr, 0, 4)) }

func (e *Expr) appendLeaves(leaves []*Expr) []*Expr {
	if e.source != nil {
		return append(leaves, e)
	}
	for _, arg := range e.args {
		leaves = arg.appendLeaves(leaves)
	}
	return leaves
}

// readsArrays reports whether e has leaves.
func (e *Expr) readsArrays() bool {
	return e.source != nil || slices.ContainsFunc(e.args, (*Expr).readsArrays)
}

// readsPending reports whether one of e's leaves is a pending array.
func (e *Expr) readsPending() bool {
	return e.source != nil && e.source.expr != nil || slices.ContainsFunc(e.args, (*Expr).readsPending)
}

// pending appends the pending storages that e is made of, each once.
func (e *Expr) pending(list []*storage) []*storage {
	if st := e.source; st != nil && st.expr != nil && !slices.Contains(list, st) {
		return st.expr.pending(append(list, st))
	}
	for _, arg := range e.args {
		list = arg.pending(list)
	}
	return list
}

// ends returns the leaves at which e and the pending storages that it is made of end.
func (e *Expr) ends() []*Expr {
	leaves := e.appendLeaves(nil)
	for _, st := range e.pending(nil) {
		leaves = st.expr.appendLeaves(leaves)
	}
	return slices.DeleteFunc(leaves, func(leaf *Expr) bool { return leaf.source.expr != nil })
}
