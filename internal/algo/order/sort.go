package order

import (
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Sort returns a with each row along an axis in order. It lies as a does.
func Sort(op *engine.Op, a *engine.Array, axis int) (*engine.Array, error) {
	t, err := rowsOf(op, a, axis, keysAlone)
	if err != nil {
		return nil, err
	}
	if a.Size() == 0 {
		return blank(op, a.Form())
	}
	defer t.free()
	t.merge()
	return t.result(&t.keys, a.Form())
}

// ArgSort returns the indices that sort each row along an axis, stably. They lie as a does.
func ArgSort(op *engine.Op, a *engine.Array, axis int) (*engine.Array, error) {
	f := a.Form() // from here on, nothing keeps a alive once it is copied
	t, err := rowsOf(op, a, axis, withIndices)
	if err != nil {
		return nil, err
	}
	f.DType = kernel.Int64
	if t == nil {
		return blank(op, f)
	}
	defer t.free()
	t.merge()
	op.Free(t.keys.Array)
	t.keys = column{}
	return t.result(&t.payload, f)
}

// rowsOf returns a table with a's rows, each block in order, unless a is empty.
func rowsOf(op *engine.Op, a *engine.Array, axis int, what contents) (*table, error) {
	axis, err := plan.AxisOf(axis, a.Shape())
	if err != nil || a.Size() == 0 {
		return nil, err
	}
	t := &table{op: op, form: sortingForm(a.Form(), axis), axis: axis, err: op.Settle(a)}
	t.load(a, what, func(_ int, place engine.Place) []engine.Place { return []engine.Place{place} })
	return t, t.err
}

// elementsOf returns a table of one row with a's elements, each on a device that has it, and each block in order.
// a has elements.
func elementsOf(op *engine.Op, a *engine.Array) (*table, error) {
	if a.NDim() == 0 {
		a = a.Spread([]int{1}, 1)
	}
	f := a.Form()
	b := band{rows: plan.Whole([]int{a.Size()}), holders: holdersOf(f.Homes, a.Size())}
	if len(b.holders) == 0 {
		b.shares = sharesOf(f.Homes)
	}
	t := &table{op: op, form: engine.Form{Shape: []int{a.Size()}, Homes: b.blocks(0)}, err: op.Settle(a)}
	t.load(a, keysAlone, func(block int, place engine.Place) (parts []engine.Place) {
		regions, at := plan.SetOf(plan.Whole(f.Shape)), 0
		if len(b.shares) > 0 {
			regions = b.shares[block].ranges
		}
		for _, region := range regions {
			parts, at = append(parts, laidOut(place, at, region)), at+region.Size()
		}
		return parts
	})
	return t, t.err
}
