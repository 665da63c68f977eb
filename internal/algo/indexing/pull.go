package indexing

import (
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// request asks for rows of a source: row i of out is to be row keys[i]. A negative key asks for nothing.
// On the other axes, out has the source's indices. It lies on the device that has the keys.
type request struct {
	keys, out engine.Place
	places    []plan.Range // of the keys in the index, for a puller with foresight
}

// puller serves requests for the rows, across one axis, of a computed array.
type puller struct {
	op     *engine.Op
	step   *engine.Step
	source *engine.Array
	axis   int
	keys   kernel.DType
	found  map[plan.HomeKey][]engine.Place // what the method pieces has found in this step
	// inRounds says that a step which finds a device full is tried again with fewer rows, so scratch may be used freely.
	inRounds bool
	foresee  foresight // on dry devices, if the keys are known all the same
}

func (p *puller) begin(s *engine.Step) { p.step, p.found = s, map[plan.HomeKey][]engine.Place{} }

// order is the part of a request that one piece of the source serves.
type order struct {
	run
	rows      rows
	from, out engine.Place
	asked     engine.Place // the ordinals, on the piece's device
	delivered engine.Place // the rows, on the request's device
}

// reach returns all that a place may need of the source, and where: every row, as wide as the place is.
func (p puller) reach(out engine.Place) plan.Home {
	return plan.Home{Device: out.Access.Device, Region: out.Extent.With(p.axis, plan.Span(0, p.source.Shape()[p.axis]))}
}

// pieces says where a place's device finds all that it may need of the source.
func (p puller) pieces(out engine.Place) []engine.Place {
	reach := p.reach(out)
	if p.found[reach.Key()] == nil {
		p.found[reach.Key()] = engine.Locate(p.source, reach.Region, reach.Device)
	}
	return p.found[reach.Key()]
}

// pull serves the requests. It flushes the step once, to learn the counts.
func (p puller) pull(requests []request) error {
	if len(requests) == 0 {
		return p.step.Flush() // A write of one row or number has no source.
	}
	var joined []request
	var keys, outs []exchange.Piece
	for _, group := range byReach(p, requests, func(r request) engine.Place { return r.out }) {
		r, in, out := p.join(group)
		joined, keys, outs = append(joined, r), append(keys, in...), append(outs, out...)
	}
	p.step.Move(keys, p.keys, exchange.Purpose{})
	if err := p.serve(joined); err != nil || len(outs) == 0 {
		return err
	}
	p.step.Move(outs, p.source.DType(), exchange.Purpose{})
	return nil
}

// byReach groups the items whose places have the same reach.
func byReach[T any](p puller, items []T, place func(T) engine.Place) [][]T {
	return groups(items, func(item T) plan.HomeKey { return p.reach(place(item)).Key() })
}

// groups gathers the items that have the same key, in their order.
func groups[T any, K comparable](items []T, keyOf func(T) K) (alike [][]T) {
	known := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, ok := known[key]; !ok {
			known[key], alike = len(alike), append(alike, nil)
		}
		alike[known[key]] = append(alike[known[key]], item)
	}
	return alike
}

// ranges returns the rows of each piece.
func (p puller) ranges(pieces []engine.Place) (ranges []plan.Range) {
	for _, piece := range pieces {
		ranges = append(ranges, piece.Extent[p.axis])
	}
	return ranges
}

// join returns one request for several with the same reach, and the copies of their keys to it and of
// its rows back. Apart, each block of a device would be sorted against each block of the source.
func (p puller) join(group []request) (joined request, keys, outs []exchange.Piece) {
	if len(group) == 1 {
		return group[0], nil, nil
	}
	on, total := group[0].out.Access.Device, 0
	for _, r := range group {
		total += r.keys.Extent.Size()
	}
	joined.keys = p.step.Vector(on, p.keys, total)
	joined.out = p.step.Temporary(on, p.source.DType().Size(), rowsOf(group[0].out.Extent, p.axis, total).region)
	at := 0
	for _, r := range group {
		count := r.keys.Extent.Size()
		own := engine.Place{Extent: r.out.Extent, Access: joined.out.At(r.out.Extent.With(p.axis, plan.Span(at, at+count)))}
		keys, outs = append(keys, engine.Piece(joined.keys.Segment(at, count), r.keys)), append(outs, engine.Piece(r.out, own))
		joined.places, at = append(joined.places, r.places...), at+count
	}
	return joined, keys, outs
}

// serve sorts requests into orders, and carries those out.
func (p puller) serve(requests []request) error {
	orders, err := p.sort(requests)
	switch {
	case err != nil:
	case p.inRounds && p.suitsBulk(orders):
		p.carryOutInBulk(orders)
	default:
		p.carryOut(orders)
	}
	return err
}

// carryOut has the pieces' devices gather the rows of each order, and puts them in their places.
func (p puller) carryOut(orders []order) {
	s, t := p.step, p.source.DType()
	var remote []order
	var asks, deliveries []exchange.Piece
	for _, o := range orders {
		if o.from.Access.Device == o.out.Access.Device {
			value := engine.Gather(t, o.rows.among(o.from), o.rows.each(p.keys, o.ordinals))
			o.rows.scatter(s, o.out, o.rows.each(p.keys, o.places), value, exchange.Purpose{})
			continue
		}
		o.asked = s.Vector(o.from.Access.Device, p.keys, o.count)
		o.delivered = s.Temporary(o.out.Access.Device, t.Size(), o.rows.region)
		remote, asks = append(remote, o), append(asks, engine.Piece(o.asked, o.ordinals))
	}
	s.Move(asks, p.keys, p.op.Purpose(exchange.Overhead))
	for _, o := range remote {
		packed := s.Temporary(o.from.Access.Device, t.Size(), o.rows.region)
		o.rows.store(s, packed, engine.Gather(t, o.rows.among(o.from), o.rows.each(p.keys, o.asked)))
		deliveries = append(deliveries, engine.Piece(o.delivered, packed))
	}
	s.Move(deliveries, t, p.op.Purpose(exchange.Elements))
	for _, o := range remote {
		o.rows.scatter(s, o.out, o.rows.each(p.keys, o.places), engine.Load(t, o.delivered), exchange.Purpose{})
	}
}

// sort divides each request among the pieces of the source.
func (p puller) sort(requests []request) ([]order, error) {
	sorted := make([]buckets, len(requests))
	for i, r := range requests {
		if ranges := p.ranges(p.pieces(r.out)); p.foresee == nil {
			sorted[i] = bucket(p.step, r.keys, p.keys, ranges)
		} else {
			sorted[i] = bucketBy(p.step.ReadOrZeros, p.step, r.keys, p.keys, ranges)
			p.foresee.count(sorted[i], r.places)
		}
	}
	if err := p.step.Flush(); err != nil {
		return nil, err
	}
	var orders []order
	for i, r := range requests {
		for _, piece := range p.pieces(r.out) {
			if run := sorted[i].in(piece.Extent[p.axis]); run.count > 0 {
				orders = append(orders, order{run: run, rows: rowsOf(piece.Extent, p.axis, run.count), from: piece, out: r.out})
			}
		}
	}
	return orders, nil
}
