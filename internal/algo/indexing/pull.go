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
	pieces    []engine.Place // of the source, that have the rows
}

// puller serves requests for the rows, across one axis, of a computed array.
type puller struct {
	op     *engine.Op
	step   *engine.Step
	source *engine.Array
	axis   int
	keys   kernel.DType
}

// order is the part of a request that one piece of the source serves.
type order struct {
	run
	rows      rows
	from, out engine.Place
	asked     engine.Place // the ordinals, on the piece's device
	delivered engine.Place // the rows, on the request's device
}

// pieces says where a device finds the source's rows, as wide as a region is on its other axes.
func (p puller) pieces(region plan.Region, near int) []engine.Place {
	return engine.Locate(p.source, region.With(p.axis, plan.Span(0, p.source.Shape()[p.axis])), near)
}

// pull serves the requests. It flushes the step once, to learn the counts.
func (p puller) pull(requests []request) error {
	orders, err := p.sort(requests)
	if err != nil || len(orders) == 0 {
		return err
	}
	s, t := p.step, p.source.DType()
	var remote []order
	var asks, deliveries []exchange.Piece
	for _, o := range orders {
		if o.from.Access.Device == o.out.Access.Device {
			value := engine.Gather(t, o.rows.among(o.from), o.rows.each(p.keys, o.ordinals))
			o.rows.scatter(s, o.out, o.rows.each(p.keys, o.places), value, exchange.Purpose{})
			continue
		}
		o.asked = vector(s, o.from.Access.Device, p.keys, o.count)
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
	return nil
}

// sort divides each request among the pieces of the source.
func (p puller) sort(requests []request) ([]order, error) {
	sorted := make([]buckets, len(requests))
	for i, r := range requests {
		ranges := make([]plan.Range, len(r.pieces))
		for n, piece := range r.pieces {
			ranges[n] = piece.Extent[p.axis]
		}
		sorted[i] = bucket(p.step, r.keys, p.keys, p.keys, ranges)
	}
	if err := p.step.Flush(); err != nil {
		return nil, err
	}
	var orders []order
	for i, r := range requests {
		for _, piece := range r.pieces {
			if run := sorted[i].in(piece.Extent[p.axis]); run.count > 0 {
				orders = append(orders, order{run: run, rows: rowsOf(piece.Extent, p.axis, run.count), from: piece, out: r.out})
			}
		}
	}
	return orders, nil
}
