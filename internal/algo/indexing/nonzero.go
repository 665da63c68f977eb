package indexing

import (
	"errors"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Nonzero returns, for each axis, the indices of the elements that are not zero, in row-major order.
// They lie as Filter's result would.
func Nonzero(op *engine.Op, a *engine.Array) (indices []*engine.Array, err error) {
	if a.NDim() == 0 {
		return nil, errors.New("the array has no axes, and so no indices; give it one with ExpandDims")
	}
	f := a.Form()
	mask, err := op.Define(f, engine.Read(a).Cast(kernel.Bool))
	if err != nil {
		return nil, err
	}
	defer op.Free(mask)
	if err := op.Prepare(mask); err != nil {
		return nil, err
	}
	// Blocks that do not follow the row-major order are cut afresh. A short first axis would leave devices idle.
	if a.NDim() > 1 && !slabsOf(f, a.NDim()).Equal(f.Homes) {
		if mask, err = op.Reshape(mask, []int{a.Size()}); err != nil {
			return nil, err
		}
		defer op.Free(mask)
	}
	m, err := newMasker(op, mask, mask)
	if err != nil {
		return nil, err
	}
	err = op.Step(func(s *engine.Step) (err error) {
		indices, err = m.coordinates(s, f)
		return err
	})
	return indices, err
}

// coordinates returns the indices, in an array of that form, of what the mask selects.
func (m masker) coordinates(s *engine.Step, of engine.Form) ([]*engine.Array, error) {
	selections, shape, err := m.choose(s)
	if err != nil {
		return nil, err
	}
	f := engine.Form{DType: kernel.Int64, Shape: shape, Homes: m.homes(selections), Hint: of.Hint}
	indices, row := make([]*engine.Array, len(of.Shape)), plan.Size(m.mask.Shape()[1:])
	for axis := range indices {
		var homes []engine.Place
		indices[axis], homes = s.NewArray(f)
		for i, selected := range selections {
			if selected.count > 0 {
				place := engine.Apply(kernel.Add, engine.Load(m.keys, selected.places).Cast(kernel.Int64), engine.Integer(m.slabs[i].Region[0].Start*row))
				r := rowsOf(selected.region, 0, selected.count)
				r.store(s, engine.Place{Extent: r.region, Access: homes[i].Access}, coordinate(place, of.Shape, axis))
			}
		}
	}
	return indices, nil
}
