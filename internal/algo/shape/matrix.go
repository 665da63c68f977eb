package shape

import (
	"errors"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Triangle returns a with zeros wherever its column minus its row does not compare to a diagonal
// as keep says. A vector stands for the square that has it in every row.
func Triangle(op *engine.Op, a *engine.Array, keep *kernel.Op, diagonal int) (*engine.Array, error) {
	switch a.NDim() {
	case 0:
		return nil, errors.New("the array has no axes, and so no triangle")
	case 1:
		return square(op, a, 1, keep, diagonal)
	}
	return masked(op, a, keep, diagonal)
}

// Diag returns the matrix that has a vector on its diagonal, or the diagonal of a matrix.
func Diag(op *engine.Op, a *engine.Array) (*engine.Array, error) {
	switch a.NDim() {
	case 1:
		return square(op, a, 0, kernel.Eq, 0)
	case 2:
		return diagonalOf(op, a)
	}
	return nil, fmt.Errorf("shape %v is neither a vector's nor a matrix's", a.Shape())
}

// square is masked for the square along one of whose axes a vector runs.
func square(op *engine.Op, vector *engine.Array, axis int, keep *kernel.Op, diagonal int) (*engine.Array, error) {
	shape := []int{vector.Size(), vector.Size()}
	if err := plan.CheckShape(shape); err != nil {
		return nil, err
	}
	return masked(op, vector.Spread(shape, axis), keep, diagonal)
}

// masked is Triangle for an array with two axes or more.
func masked(op *engine.Op, a *engine.Array, keep *kernel.Op, diagonal int) (*engine.Array, error) {
	f, weights := a.Form(), make([]int, a.NDim())
	copy(weights[len(weights)-2:], []int{-1, 1})
	kept := engine.Apply(keep, engine.Position(f.Shape, weights), engine.Integer(diagonal))
	return op.Define(f, engine.Apply(kernel.Where, kept, engine.Read(a), engine.Constant(kernel.Scalar{Type: f.DType})))
}

// diagonalOf gives each block of a matrix its own part of the diagonal.
func diagonalOf(op *engine.Op, a *engine.Array) (result *engine.Array, err error) {
	if err := op.Settle(a); err != nil {
		return nil, err
	}
	f := diagonalForm(a.Form())
	err = op.Step(func(s *engine.Step) error {
		var homes []engine.Place
		var pieces []exchange.Piece
		result, homes = s.NewArray(f)
		for _, home := range homes {
			if home.Extent.Empty() {
				continue
			}
			for _, src := range engine.Locate(a, plan.Region{home.Extent[0], home.Extent[0]}, home.Access.Device) {
				if along := src.Extent[0].Intersect(src.Extent[1]); along.Count > 0 {
					from := src.At(plan.Region{along, along})
					from.Strides = []int{from.Strides[0] + from.Strides[1]}
					pieces = append(pieces, engine.Piece(home, engine.Place{Extent: plan.Region{along}, Access: from}))
				}
			}
		}
		s.Move(pieces, f.DType, op.Purpose(exchange.Elements))
		return nil
	})
	return result, err
}

func diagonalForm(matrix engine.Form) engine.Form {
	f := engine.Form{DType: matrix.DType, Shape: []int{min(matrix.Shape[0], matrix.Shape[1])}, Hint: matrix.Hint}
	for _, home := range matrix.Homes {
		if along := home.Region[0].Intersect(home.Region[1]); along.Count > 0 {
			f.Homes = append(f.Homes, plan.Home{Device: home.Device, Region: plan.Region{along}})
		}
	}
	if f.Homes = f.Homes.Sorted(); f.Homes == nil {
		f.Homes = plan.SplitEvenly(f.Shape, 0, matrix.Homes.Devices())
	}
	return f
}
