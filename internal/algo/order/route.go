package order

import (
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// askSpans sends each value of the queries to the span that decides its answer. It flushes the step, to learn how many go where.
func (s *searcher) askSpans(step *engine.Step, queries []*query) error {
	s.route(step, queries)
	if err := step.Flush(); err != nil {
		return err
	}
	packed, replies, sent := make([]engine.Place, len(queries)), make([]engine.Place, len(queries)), make([]int, len(queries))
	for i, q := range queries {
		packed[i], replies[i] = step.Vector(q.device, s.dtype, q.size), step.Vector(q.device, kernel.Int64, q.size)
		step.Store(packed[i], engine.Gather(s.dtype, indexed(q.values), engine.Load(kernel.Int64, q.places)))
	}
	var asks, answers []exchange.Piece
	var searches []func()
	for n, span := range s.spans {
		total := 0
		for _, q := range queries {
			total += q.count(n)
		}
		if total == 0 {
			continue
		}
		asked, found, at := step.Vector(span.Access.Device, s.dtype, total), step.Vector(span.Access.Device, kernel.Int64, total), 0
		for i, q := range queries {
			if count := q.count(n); count > 0 {
				asks = append(asks, copyOf(asked.Segment(at, count), packed[i].Segment(sent[i], count)))
				answers = append(answers, copyOf(replies[i].Segment(sent[i], count), found.Segment(at, count)))
				at, sent[i] = at+count, sent[i]+count
			}
		}
		searches = append(searches, func() {
			within := engine.Load(kernel.Int64, s.search(step, span, asked))
			step.Store(found, engine.Apply(kernel.Add, within, engine.Integer(span.Extent[0].Start)))
		})
	}
	step.Move(asks, s.dtype, s.op.Purpose(exchange.Elements))
	for _, search := range searches {
		search()
	}
	step.Move(answers, kernel.Int64, s.op.Purpose(exchange.Overhead))
	for i, q := range queries {
		q.answers = step.Vector(q.device, kernel.Int64, q.size)
		step.Run(engine.Job{
			Shape: []int{q.size}, Value: engine.Load(kernel.Int64, replies[i]), Index: engine.Load(kernel.Int64, q.places),
			Targets: []engine.Place{indexed(q.answers)},
		})
	}
	return nil
}

// route groups the values of each query by the first span whose last element is not before them, or else the last span.
func (s *searcher) route(step *engine.Step, queries []*query) {
	bins, fences := make([]device.Bin, len(s.spans)), make([]engine.Place, len(queries))
	for n := range bins {
		bins[n] = device.Bin{Start: n, Step: 1, Count: 1}
	}
	var pieces []exchange.Piece
	for i, q := range queries {
		fences[i] = step.Vector(q.device, s.dtype, len(s.spans)-1)
		for n, span := range s.spans[:len(s.spans)-1] {
			pieces = append(pieces, copyOf(fences[i].Segment(n, 1), span.Segment(span.Extent.Size()-1, 1)))
		}
	}
	step.Move(pieces, s.dtype, s.op.Purpose(exchange.Overhead))
	for i, q := range queries {
		spans, counts := s.search(step, fences[i], q.values), step.Vector(q.device, kernel.Int64, len(bins))
		q.places = step.Vector(q.device, kernel.Int64, q.size)
		step.Call(q.device, device.Bucket{
			N: q.size, Keys: spans.Access.Buffer, Type: kernel.Int64, Bins: bins,
			Places: q.places.Access.Buffer, Counts: counts.Access.Buffer,
		})
		q.counts = step.ReadBack(counts, kernel.Int64)
	}
}

// count returns how many of the values go to a span.
func (q *query) count(span int) int {
	return int(kernel.ScalarAt(q.counts, kernel.Int64, span).Int64())
}

// indexed returns a place from which a gather or a scatter reaches any element of a vector.
func indexed(v engine.Place) engine.Place {
	v.Access.Strides, v.Access.Pitch, v.Access.Limit = []int{0}, 1, v.Extent.Size()
	return v
}
