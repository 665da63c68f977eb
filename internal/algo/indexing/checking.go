package indexing

import (
	"errors"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// From this many indices, a pass to check them costs more than the wait for a gather that does so.
const indicesToCheckInPassing = 1 << 20

var errUnchecked = errors.New("the gather has not shown the index to be good")

// takeChecking is Take in one pass over the index, for a vector that each device of the result has whole.
// It returns nil if it does not apply or fails, as for a bad index. The ordinary way then finds the cause,
// and since only computed arrays were read, where they lie, nothing has changed.
func takeChecking(op *engine.Op, a, index *engine.Array, f engine.Form) (result *engine.Array) {
	if a.NDim() != 1 || a.Size() == 0 || index.Size() < indicesToCheckInPassing || !op.Computed(a) || !op.Computed(index) {
		return nil
	}
	if slices.ContainsFunc(f.Homes, func(home plan.Home) bool { return !op.Gathers(home.Device) }) {
		return nil
	}
	named := func(index *engine.Array) *engine.Expr { return fromFront(index, a.Size()) }
	t := taker{puller{op: op, source: a}, index, named, f.Shape}
	err := op.Step(func(s *engine.Step) error {
		var homes []engine.Place
		result, homes = s.NewArray(f)
		t.begin(s)
		return t.fillChecking(homes)
	})
	if err != nil {
		return nil
	}
	return result
}

// fillChecking gathers into each home, and waits to learn whether any index was out of range.
func (t taker) fillChecking(homes []engine.Place) error {
	var verdicts [][]byte
	for _, home := range homes {
		on, pieces := home.Access.Device, t.pieces(engine.Place{Extent: plan.Whole(t.source.Shape()), Access: home.Access})
		elsewhere := func(p engine.Place) bool { return p.Access.Device != on }
		if len(pieces) > 1 || elsewhere(pieces[0]) || slices.ContainsFunc(engine.Locate(t.index, home.Extent, on), elsewhere) {
			return errUnchecked
		}
		missed := t.step.Vector(on, kernel.Int32, 1)
		t.step.Store(missed, engine.Number(0, kernel.Int32))
		if !t.gather(home, pieces, missed) {
			return errUnchecked
		}
		verdicts = append(verdicts, t.step.ReadOrZeros(missed, kernel.Int32))
	}
	if err := t.step.Flush(); err != nil {
		return err
	}
	if slices.ContainsFunc(verdicts, func(missed []byte) bool { return kernel.ScalarAt(missed, kernel.Int32, 0).Int64() != 0 }) {
		return errUnchecked
	}
	return nil
}
