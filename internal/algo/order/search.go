package order

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// SearchSorted returns, for each value, how many elements of a sorted vector come before it.
// A device that lacks a part of the vector learns where each span of it ends, and sends each value to one span.
func SearchSorted(op *engine.Op, sorted, values *engine.Array) (*engine.Array, error) {
	if sorted.NDim() != 1 {
		return nil, fmt.Errorf("the sorted array has shape %v, but must have one axis", sorted.Shape())
	}
	f := values.Form()
	f.DType = kernel.Int64
	if values.Foreign() {
		f = spreadLike(sorted, kernel.Int64, f.Shape)
	}
	if sorted.Size() == 0 || values.Size() == 0 {
		return op.Compute(f, engine.Integer(0))
	}
	if err := op.Prepare(values); err != nil {
		return nil, err
	}
	defer runtime.KeepAlive(sorted) // the spans may lie in its buffers, which the budget takes back once nothing refers to it
	s := searcher{op: op, values: values, dtype: kernel.Promote(sorted.DType(), values.DType())}
	t := s.spread(sorted, spansOf(sorted, f))
	defer t.free()
	if t.err != nil {
		return nil, t.err
	}
	result, targets, err := op.Allocate(f)
	if err != nil {
		return nil, err
	}
	for _, round := range s.rounds(targets) {
		if err := op.Step(func(step *engine.Step) error { return s.answer(step, round) }); err != nil {
			op.Free(result)
			return nil, err
		}
	}
	return result, nil
}

// searcher answers one SearchSorted.
type searcher struct {
	op     *engine.Op
	values *engine.Array
	dtype  kernel.DType   // in which the elements are compared
	spans  []engine.Place // of the sorted vector, each a dense buffer: rising, or else each all of it
	whole  bool           // each span is all of it
}

// spansOf says where the sorted vector is searched for a result: where it lies, unless it is so short that
// copies of it move far less than the values would.
func spansOf(sorted *engine.Array, result engine.Form) engine.Form {
	const valuesForElement = 4
	f, askers := sortingForm(sorted.Form(), 0), result.Homes.Filled().Devices()
	if sorted.Size() <= plan.Size(result.Shape)/valuesForElement/max(len(askers), len(f.Homes)) {
		f.Homes = band{rows: plan.Whole(f.Shape), holders: askers}.blocks(0)
	}
	return f
}

// spread finds the spans, and returns a table that holds them if the vector's own buffers will not do.
func (s *searcher) spread(sorted *engine.Array, spans engine.Form) *table {
	t := &table{op: s.op, form: spans, err: s.op.Settle(sorted)}
	if t.err != nil {
		return t
	}
	s.whole = t.form.Homes[0].Region.Size() == sorted.Size()
	for _, home := range t.form.Homes {
		found := engine.Locate(sorted, home.Region, home.Device)
		if a := found[0].Access; len(found) == 1 && a.Device == home.Device && a.Offset == 0 && a.Strides[0] == 1 {
			s.spans = append(s.spans, found[0])
		}
	}
	if len(s.spans) < len(t.form.Homes) || s.dtype != sorted.DType() {
		t.keys = t.column(s.dtype, func(step *engine.Step, places []engine.Place) {
			step.Run(s.job(sorted, places))
		})
		s.spans = t.keys.places
	}
	return t
}

// job returns the job that puts elements of an array in places, as they are compared.
func (s *searcher) job(a *engine.Array, places []engine.Place) engine.Job {
	return engine.Job{Shape: a.Shape(), Value: engine.Read(a).Cast(s.dtype), Targets: places, Why: s.op.Purpose(exchange.Elements)}
}

// query is the values that one device looks up in a round.
type query struct {
	device, size   int
	targets        []engine.Place // of their answers in the result
	values, places engine.Place   // as a vector; and where in that they stand, by span
	counts         []byte         // for each span
	answers        engine.Place
}

// rounds cuts the result's blocks so finely that a span's device has room even if every value goes to it.
func (s *searcher) rounds(targets []engine.Place) (rounds [][]*query) {
	const memoryForValue = 256 // about four times the scratch that it takes
	askers := map[int][]*query{}
	memory := int64(1) << 62
	for _, place := range slices.Concat(targets, s.spans) {
		if info, _, err := s.op.Device(place.Access.Device); err == nil {
			askers[place.Access.Device], memory = nil, min(memory, info.Memory)
		}
	}
	limit := max(1, int(memory)/memoryForValue/len(askers))
	for _, target := range targets {
		id := target.Access.Device
		for _, slab := range target.Extent.Slabs(0, target.Extent.Size(), limit) {
			own := askers[id]
			if len(own) == 0 || own[len(own)-1].size+slab.Size() > limit {
				if own = append(own, &query{device: id}); len(own) > len(rounds) {
					rounds = append(rounds, nil)
				}
				askers[id], rounds[len(own)-1] = own, append(rounds[len(own)-1], own[len(own)-1])
			}
			q := own[len(own)-1]
			q.targets, q.size = append(q.targets, target.Part(slab)), q.size+slab.Size()
		}
	}
	return rounds
}

// parts returns where the elements of each of a query's targets lie in a vector.
func (q *query) parts(v engine.Place) (parts []engine.Place) {
	at := 0
	for _, target := range q.targets {
		parts, at = append(parts, laidOut(v, at, target.Extent)), at+target.Extent.Size()
	}
	return parts
}

// answer is the step of one round.
func (s *searcher) answer(step *engine.Step, queries []*query) error {
	var parts []engine.Place
	for _, q := range queries {
		q.values = step.Vector(q.device, s.dtype, q.size)
		parts = append(parts, q.parts(q.values)...)
	}
	step.Run(s.job(s.values, parts))
	if s.whole {
		s.askHolders(step, queries)
	} else if err := s.askSpans(step, queries); err != nil {
		return err
	}
	var pieces []exchange.Piece
	for _, q := range queries {
		for i, part := range q.parts(q.answers) {
			pieces = append(pieces, copyOf(q.targets[i], part))
		}
	}
	step.Move(pieces, kernel.Int64, s.op.Purpose(exchange.Overhead))
	return nil
}

// search returns the counts of values among sorted. Both are dense buffers on one device.
func (s *searcher) search(step *engine.Step, sorted, values engine.Place) engine.Place {
	on, n := sorted.Access.Device, values.Extent.Size()
	counts := step.Vector(on, kernel.Int64, n)
	step.Call(on, device.Search{
		Length: sorted.Extent.Size(), N: n, Type: s.dtype, Sorted: sorted.Access.Buffer, Values: values.Access.Buffer, Counts: counts.Access.Buffer,
	})
	return counts
}

// askHolders has each query answered by a device that holds all of the vector: its own, if that does.
func (s *searcher) askHolders(step *engine.Step, queries []*query) {
	var pieces []exchange.Piece
	holders := make([]engine.Place, len(queries))
	for i, q := range queries {
		own := slices.IndexFunc(s.spans, func(p engine.Place) bool { return p.Access.Device == q.device })
		holders[i] = s.spans[max(own, 0)]
		if own < 0 {
			there := step.Vector(holders[i].Access.Device, s.dtype, q.size)
			pieces, q.values = append(pieces, copyOf(there, q.values)), there
		}
	}
	step.Move(pieces, s.dtype, s.op.Purpose(exchange.Elements))
	for i, q := range queries {
		q.answers = s.search(step, holders[i], q.values)
	}
}
