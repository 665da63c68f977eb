package xarray

import (
	"github.com/xrepl-go/xrepl/internal/algo/shape"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Flatten returns a new vector of a's elements, in row-major order.
func (a *Array) Flatten() *Array {
	inner := a.inner("Flatten")
	return produce("Flatten", func(op *engine.Op) (*engine.Array, error) { return op.Reshape(inner, []int{inner.Size()}) })
}

// Roll returns a with its elements shifted along an axis; those that leave at one end enter at the other.
// The result has a's blocks, and only the elements that change device move.
//
// Unlike NumPy's, it takes one shift and one axis, which must be given.
func (a *Array) Roll(shift, axis int) *Array {
	inner := a.inner("Roll")
	return produce("Roll", func(op *engine.Op) (*engine.Array, error) { return shape.Roll(op, inner, shift, axis) })
}

// Pad returns a with width more elements at both ends of some axes; by default, of all. The mode is
// "constant" (zeros), "edge", "wrap" or "reflect". The width may exceed a block, or the axis.
// a's elements stay on their devices, and each border lies with the elements beside it.
//
// Unlike NumPy's, it has one width, and these four modes only.
func (a *Array) Pad(width int, mode string, axes ...int) *Array {
	inner := a.inner("Pad")
	return produce("Pad", func(op *engine.Op) (*engine.Array, error) { return shape.Pad(op, inner, width, mode, axes) })
}

// Tile returns a repeated along each axis. If the repeats are fewer than the axes, they apply to the
// last ones; if they are more, a gets new axes in front.
func (a *Array) Tile(repeats ...int) *Array {
	inner := a.inner("Tile")
	return produce("Tile", func(op *engine.Op) (*engine.Array, error) { return shape.Tile(op, inner, repeats) })
}

// Diag returns the square matrix that has a vector on its diagonal, or the diagonal of a matrix.
//
// Unlike NumPy's, it takes the main diagonal only, and that of a matrix is a new array, not a view.
func (a *Array) Diag() *Array {
	inner := a.inner("Diag")
	return produce("Diag", func(op *engine.Op) (*engine.Array, error) { return shape.Diag(op, inner) })
}

// Tril returns a with zeros above a diagonal of its last two axes: 0 is the main one, and 1 the one above it.
// A vector stands for the square that has it in every row.
func (a *Array) Tril(diagonal int) *Array { return a.triangle("Tril", kernel.Le, diagonal) }

// Triu returns a with zeros below a diagonal, which is numbered as for Tril.
func (a *Array) Triu(diagonal int) *Array { return a.triangle("Triu", kernel.Ge, diagonal) }

func (a *Array) triangle(name string, keep *kernel.Op, diagonal int) *Array {
	inner := a.inner(name)
	return produce(name, func(op *engine.Op) (*engine.Array, error) { return shape.Triangle(op, inner, keep, diagonal) })
}
