package order

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/algo/indexing"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Unique returns a's distinct elements in order. All NaNs count as one.
func Unique(op *engine.Op, a *engine.Array) (*engine.Array, error) {
	if a.Size() == 0 {
		return blank(op, spreadLike(a, a.DType(), []int{0}))
	}
	t, err := elementsOf(op, a)
	if err != nil {
		return nil, err
	}
	defer t.free()
	// Each device drops its own repeats first, so that they need not move.
	t.dropRepeats()
	if len(t.splitRows()) > 0 {
		t.merge()
		t.dropRepeats()
	}
	return t.result(&t.keys, spreadLike(a, a.DType(), t.form.Shape))
}

// spreadLike returns the form of a result in which none of a's axes survives.
func spreadLike(a *engine.Array, t kernel.DType, shape []int) engine.Form {
	from := slices.Repeat([]int{plan.NoAxis}, len(shape))
	return engine.Form{DType: t, Shape: shape, Homes: a.Form().Operand().Carried(from, shape, 0)}
}

// dropRepeats removes each key of a table of one row that equals the one before it. The others stay on their devices.
func (t *table) dropRepeats() {
	firsts := t.column(kernel.Bool, t.markFirsts)
	if t.err != nil {
		return
	}
	defer t.op.Free(firsts.Array)
	var kept *engine.Array
	if kept, t.err = indexing.Filter(t.op, t.keys.Array, firsts.Array); t.err != nil {
		return
	}
	t.op.Free(t.keys.Array)
	t.form, t.keys = kept.Form(), column{Array: kept}
	t.form.Homes = t.form.Homes.Filled()
	for _, home := range t.form.Homes {
		t.keys.places = append(t.keys.places, engine.Locate(kept, home.Region, home.Device)[0])
	}
}

// markFirsts writes, for each key, whether it differs from the one before it.
func (t *table) markFirsts(s *engine.Step, marks []engine.Place) {
	pairs := t.form.Shape[0] - 1
	var starts, rests []engine.Place
	for _, place := range marks {
		along := place.Extent[0]
		if along.Start == 0 {
			starts = append(starts, place.Segment(0, 1))
		}
		if first := max(along.Start, 1); first < along.Stop() {
			rests = append(rests, laidOut(place, first-along.Start, plan.Region{plan.Span(first-1, along.Last())}))
		}
	}
	s.Run(engine.Job{Shape: []int{1}, Value: engine.Constant(kernel.Boolean(true)), Targets: starts})
	earlier, later := engine.Read(t.keys.Part(plan.Region{plan.Span(0, pairs)})), engine.Read(t.keys.Part(plan.Region{plan.Span(1, pairs+1)}))
	differs := engine.Apply(kernel.Ne, earlier, later)
	if t.keys.DType().Kind() >= kernel.KindFloat {
		bothNaN := engine.Apply(kernel.And, engine.Apply(kernel.IsNaN, earlier), engine.Apply(kernel.IsNaN, later))
		differs = engine.Apply(kernel.And, differs, engine.Apply(kernel.Not, bothNaN))
	}
	s.Run(engine.Job{Shape: []int{pairs}, Value: differs, Targets: rests, Why: t.op.Purpose(exchange.Elements)})
}
