package xarray

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/algo/matmul"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// MatMul is numpy.matmul: the product of two matrices, of a matrix and a vector, or of two vectors. Axes
// before the last two are batches, which broadcast. Float32 keeps its full precision, 16-bit floats
// accumulate in Float32, and integers wrap.
//
// spec may give the result's Layout. Without one, the result's rows lie as a's do and its columns as b's,
// where both can hold, and a split of the contracted axis leaves it Partial. Nothing moves where no
// device lacks anything. What a device does lack comes in panels, and leaves no copy.
func (a *Array) MatMul(b *Array, spec ...any) *Array {
	const name = "MatMul"
	left, right := a.inner(name), b.inner(name)
	var layout *plan.Layout
	for _, item := range spec {
		l, ok := item.(Layout)
		if !ok {
			check(name, fmt.Errorf("%.40s (%T) is not a Layout; the shape and the dtype follow from the operands", fmt.Sprint(item), item))
		}
		layout = &l.rule
	}
	return produce(name, func(op *engine.Op) (*engine.Array, error) { return matmul.Multiply(op, left, right, layout) })
}
