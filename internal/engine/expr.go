package engine

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Expr gives a value at each index of some shape.
type Expr struct {
	form      kernel.Form
	dtype     kernel.DType
	op        *kernel.Op
	signature kernel.Signature
	args      []*Expr
	scalar    kernel.Scalar
	place     Place // of a leaf that reads no array

	// A leaf that reads an array. It belongs to one pending storage at most.
	source  *storage
	view    plan.View
	saved   savedParts   // the source's elements that have been overwritten since
	finder  *plan.Finder // of their extents
	current int          // how many others it shows, once it is recorded
}

// DType returns the type of the values.
func (e *Expr) DType() kernel.DType { return e.dtype }

// Read returns a's elements. It is valid within the operation that makes it.
func Read(a *Array) *Expr {
	return &Expr{form: kernel.Load, dtype: a.DType(), source: a.base.storage, view: a.view}
}

// Constant returns one value everywhere. It becomes an argument of the kernel, not a part of its code.
func Constant(s kernel.Scalar) *Expr { return &Expr{form: kernel.Param, dtype: s.Type, scalar: s} }

// Integer returns an Int64 constant.
func Integer(v int) *Expr { return Constant(kernel.Int(int64(v))) }

// Number returns a constant of dtype t.
func Number(v float64, t kernel.DType) *Expr { return Constant(kernel.Float(v).Cast(t)) }

// Position returns the Int64 Σ index[i]·weights[i] over a shape.
func Position(shape, weights []int) *Expr {
	return &Expr{form: kernel.Position, dtype: kernel.Int64, place: Place{plan.Whole(shape), device.Access{Strides: weights}}}
}

// Load returns the elements in a buffer, which must lie on the device that computes.
func Load(t kernel.DType, p Place) *Expr { return &Expr{form: kernel.Load, dtype: t, place: p} }

// Gather returns the elements that lie index pitches beyond those of a place.
func Gather(t kernel.DType, p Place, index *Expr) *Expr {
	return &Expr{form: kernel.Gather, dtype: t, place: p, args: []*Expr{index}}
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
	types := make([]kernel.DType, len(args))
	for i, arg := range args {
		types[i] = arg.dtype
	}
	signature, err := op.Resolve(types...)
	if err != nil {
		panic(fmt.Sprintf("engine: %v of %v: %v", op, types, err))
	}
	return call(op, signature, args)
}

func call(op *kernel.Op, signature kernel.Signature, args []*Expr) *Expr {
	return &Expr{form: kernel.Apply, dtype: signature.Out, op: op, signature: signature, args: args}
}

// leaves returns the leaves that read arrays.
func (e *Expr) leaves() []*Expr { return e.appendLeaves(nil) }

func (e *Expr) appendLeaves(leaves []*Expr) []*Expr {
	if e.source != nil {
		return append(leaves, e)
	}
	for _, arg := range e.args {
		leaves = arg.appendLeaves(leaves)
	}
	return leaves
}

// reach returns the pending storages that e is made of, each once, and the leaves at which they end.
func (e *Expr) reach() (pending []*storage, ends []*Expr) {
	seen := map[*storage]bool{}
	for todo := e.leaves(); len(todo) > 0; todo = todo[1:] {
		switch leaf := todo[0]; {
		case leaf.source.expr == nil:
			ends = append(ends, leaf)
		case !seen[leaf.source]:
			seen[leaf.source] = true
			pending, todo = append(pending, leaf.source), leaf.source.expr.appendLeaves(todo)
		}
	}
	return pending, ends
}
