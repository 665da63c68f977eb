package indexing

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Take returns the rows of a, across an axis, that index names. The result lies as the index does.
func Take(op *engine.Op, a, index *engine.Array, axis int) (*engine.Array, error) {
	axis, shape, err := takenShape(a, index, axis)
	if err != nil {
		return nil, err
	}
	if err := prepare(op, index); err != nil {
		return nil, err
	}
	f := takenForm(a, index, axis, shape)
	if result := takeChecking(op, a, index, f); result != nil {
		return result, nil
	}
	if err := checkRange(op, index, axis, a.Shape()[axis]); err != nil {
		return nil, err
	}
	return take(op, a, index, axis, f, nil)
}

// takenForm returns the form of Take's result, which has that shape.
func takenForm(a, index *engine.Array, axis int, shape []int) engine.Form {
	from, f := slices.Repeat([]int{plan.NoAxis}, index.NDim()), a.Form()
	f.Order = nil
	if index.Foreign() {
		f.Homes = f.Operand().Carried(splice(intmath.Counting(a.NDim()), axis, 1, from...), shape, min(axis, len(shape)-1))
	} else {
		f.Homes, f.Hint = nil, index.Form().Hint
		for _, home := range index.Form().Homes {
			home.Region = splice(plan.Whole(shape), axis, index.NDim(), home.Region...)
			f.Homes = append(f.Homes, home)
		}
		if a.NDim() == 1 {
			f.Order = index.Form().Order
		}
	}
	f.Shape = shape
	return f
}

// takenShape returns the axis counted from the front, and the shape of the rows that index names.
func takenShape(a, index *engine.Array, axis int) (int, []int, error) {
	axis, err := plan.AxisOf(axis, a.Shape())
	if err != nil {
		return 0, nil, err
	}
	shape := splice(a.Shape(), axis, 1, index.Shape()...)
	return axis, shape, plan.CheckShape(shape)
}

// TakeInto sets recv[k] = send[index[k]] along axis 0. recv may be send.
func TakeInto(op *engine.Op, send, index, recv *engine.Array) error {
	shape, err := checkExchange(op, send, index, recv)
	if err != nil {
		return err
	}
	arrived, err := take(op, send, index, 0, engine.Form{DType: send.DType(), Shape: shape, Homes: recv.Homes()}, nil)
	if err != nil {
		return err
	}
	defer op.Free(arrived)
	return op.Write(recv, engine.Read(arrived))
}

// checkExchange refuses the operands of an exchange along axis 0, or returns the shape that arrives. recv may be nil.
func checkExchange(op *engine.Op, send, index, recv *engine.Array) ([]int, error) {
	_, shape, err := takenShape(send, index, 0)
	if err != nil {
		return nil, err
	}
	if recv != nil {
		if !slices.Equal(shape, recv.Shape()) {
			return nil, fmt.Errorf("an index of shape %v takes shape %v from send's %v, but recv has shape %v",
				index.Shape(), shape, send.Shape(), recv.Shape())
		}
		err = engine.CheckCast(send.DType(), recv.DType())
	}
	return shape, errors.Join(err, check(op, index, 0, send.Shape()[0]))
}

// Permute returns a with its rows across axis 0 in the order of a permutation, which is not checked.
// On dry devices, order is called for a function that gives its elements.
func Permute(op *engine.Op, a, permutation *engine.Array, order func() func(int) int) (*engine.Array, error) {
	if err := op.Prepare(permutation); err != nil {
		return nil, err
	}
	if !op.Dry() {
		return take(op, a, permutation, 0, a.Form(), nil)
	}
	return take(op, a, permutation, 0, a.Form(), order())
}

// take fills a new array of that form. foresee may be nil.
func take(op *engine.Op, a, index *engine.Array, axis int, f engine.Form, foresee foresight) (*engine.Array, error) {
	if err := op.Settle(a); err != nil {
		return nil, err
	}
	return fromFewBlocks(op, a, axis, index.Size(), func(source *engine.Array, renumber renumbering) (*engine.Array, error) {
		p := puller{op: op, source: source, axis: axis, keys: keyType(source.Shape()[axis], index.Size()), inRounds: true}
		named := func(index *engine.Array) *engine.Expr { return renumber(fromFront(index, a.Shape()[axis])) }
		p.foresee = foresee
		if foresee != nil && source != a {
			d, _ := dealOf(a.Form(), axis)
			p.foresee = func(place int) int { return d.packedNumber(foresee(place)) }
		}
		result, err := filled(op, f, taker{p, index, named, f.Shape}.fill)
		return result, bounded(err, f)
	})
}
