package xarray

import (
	"errors"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/algo/shape"
	"github.com/xrepl-go/xrepl/internal/engine"
)

// Concat returns the arrays joined along an axis, in the dtype that they promote to. The result is split
// as the largest split array is, and afresh if that is along the axis. FromBlocks joins without moving.
func Concat(arrays []*Array, axis int) *Array {
	inner := innerArrays("Concat", "array", arrays)
	return produce("Concat", func(op *engine.Op) (*engine.Array, error) { return shape.Concat(op, inner, axis) })
}

// Stack returns arrays of one shape joined along a new axis, which is that axis of the result.
// Arrays that are laid out alike move nothing.
func Stack(arrays []*Array, axis int) *Array {
	inner := innerArrays("Stack", "array", arrays)
	return produce("Stack", func(op *engine.Op) (*engine.Array, error) { return shape.Stack(op, inner, axis) })
}

// MapBlocks calls f with a view of each block in turn, on that block's device, and joins the results,
// each on that device too. f may call any operation; other goroutines' operations may come in between.
//
// If every result has its block's shape, each takes its block's place, in any layout. Otherwise they go
// end to end, in block order, along the split axis, of which there must be one at most; results without
// axes make a vector. Of replicas, and of overlapping blocks that keep their places, the first one's result counts.
func (a *Array) MapBlocks(f func(i int, block *Array) *Array) *Array {
	const name = "MapBlocks"
	inner := a.inner(name)
	if f == nil {
		check(name, errors.New("the function is nil"))
	}
	blocks := must(name, func(op *engine.Op) ([]*engine.Array, error) { return op.Blocks(inner) })
	results := make([]*engine.Array, len(blocks))
	for i, block := range blocks {
		result := (*engine.Array)(f(i, (*Array)(block)))
		if result.Check() != nil {
			check(name, fmt.Errorf("the function returned nil for block %d", i))
		}
		// A pending copy keeps the values, though a later call of f may write to the same array.
		results[i] = must(name, func(op *engine.Op) (*engine.Array, error) { return op.Define(result.Form(), engine.Read(result)) })
	}
	return produce(name, func(op *engine.Op) (*engine.Array, error) { return shape.JoinBlocks(op, inner.Form(), results) })
}
