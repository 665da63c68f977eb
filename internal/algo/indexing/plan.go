package indexing

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Plan is an exchange along axis 0 whose indices have been sorted and sent to where they are used.
// It never changes, and keeps none of the arrays that it was made from.
type Plan struct {
	send, recv engine.Form
	indexAxes  int // the first axes of recv, which take the place of send's axis 0
	keys       kernel.DType
	routes     []route
	counts     [][]int
	leases     []*device.Lease // of the routes' vectors
}

// route is the rows that one block of recv takes from one part of a block of send.
type route struct {
	from     plan.Home // the part
	block    int       // of recv
	rows     rows
	ordinals engine.Place // which of the part's rows, on its device
	places   engine.Place // which of the block's rows, on its device
}

// NewPlan works out recv[k] = send[index[k]]. It reads no element of send or recv. A nil recv stands for the result of Take.
func NewPlan(op *engine.Op, send, index, recv *engine.Array) (*Plan, error) {
	shape, err := checkExchange(op, send, index, recv)
	if err != nil {
		return nil, err
	}
	p := &Plan{send: send.Form(), indexAxes: index.NDim(), keys: keyType(send.Shape()[0], index.Size())}
	if recv != nil {
		p.recv = recv.Form()
	} else {
		p.recv = takenForm(send, index, 0, shape)
	}
	if err := op.Step(func(s *engine.Step) error { return p.sort(op, s, index) }); err != nil {
		return nil, err
	}
	return p, nil
}

// Counts returns how many rows of each block of recv come from each block of send, by send's block first.
func (p *Plan) Counts() [][]int {
	counts := make([][]int, len(p.counts))
	for i, row := range p.counts {
		counts[i] = slices.Clone(row)
	}
	return counts
}

// homeHoldings is the blocks of a layout, as if each were valid at home.
type homeHoldings plan.Placement

func (h homeHoldings) Len() int { return len(h) }

func (h homeHoldings) Holding(i int) plan.Holding {
	return plan.Holding{Device: h[i].Device, Valid: plan.SetOf(h[i].Region)}
}

// demand is what one block of recv may need of send, and its indices sorted by that.
type demand struct {
	parts  []plan.Source
	rows   map[int]plan.Set // that the parts of each block of send have, each once
	sorted buckets
}

func (p *Plan) demand(op *engine.Op, s *engine.Step, index *engine.Array, home plan.Home) demand {
	length := p.send.Shape[0]
	d := demand{rows: map[int]plan.Set{}}
	d.parts, _ = plan.Cover(plan.SetOf(splice(home.Region, 0, p.indexAxes, plan.Span(0, length))), home.Device, homeHoldings(p.send.Homes))
	var ranges []plan.Range
	for _, part := range d.parts {
		ranges = append(ranges, part.Region[0])
		for _, fresh := range plan.SetOf(part.Region[:1]).Without(d.rows[part.Holding]...) {
			d.rows[part.Holding], ranges = append(d.rows[part.Holding], fresh), append(ranges, fresh[0])
		}
	}
	keys := keysOf(op, s, fromFront(index, length).Cast(p.keys), index.Shape(), home.Region[:p.indexAxes], home.Device)
	d.sorted = bucket(s, keys, p.keys, p.keys, ranges)
	return d
}

// sort finds the routes and the counts, and sends each route's ordinals to the device that has the rows.
func (p *Plan) sort(op *engine.Op, s *engine.Step, index *engine.Array) error {
	demands := make([]demand, len(p.recv.Homes))
	for block, home := range p.recv.Homes {
		if !home.Region.Empty() {
			demands[block] = p.demand(op, s, index, home)
		}
	}
	if err := s.Flush(); err != nil {
		return err
	}
	p.routes, p.leases, p.counts = nil, nil, make([][]int, len(p.send.Homes))
	for i := range p.counts {
		p.counts[i] = make([]int, len(demands))
	}
	var pieces []exchange.Piece
	for block, d := range demands {
		for from, rows := range d.rows {
			for _, r := range rows {
				p.counts[from][block] += d.sorted.in(r[0]).count
			}
		}
		for _, part := range d.parts {
			run := d.sorted.in(part.Region[0])
			if run.count == 0 {
				continue
			}
			r := route{from: plan.Home{Device: p.send.Homes[part.Holding].Device, Region: part.Region}, block: block, rows: rowsOf(part.Region, 0, run.count)}
			r.ordinals, r.places = p.keep(s, r.from.Device, run.count), p.keep(s, p.recv.Homes[block].Device, run.count)
			p.routes, pieces = append(p.routes, r), append(pieces, engine.Piece(r.ordinals, run.ordinals), engine.Piece(r.places, run.places))
		}
	}
	s.Move(pieces, p.keys, op.Purpose(exchange.Overhead))
	return nil
}

// keep returns a vector of n keys that lasts as long as the plan.
func (p *Plan) keep(s *engine.Step, on, n int) engine.Place {
	lease := s.Lease(on, int64(n*p.keys.Size()))
	p.leases = append(p.leases, lease)
	return engine.Dense(lease, plan.Region{plan.Span(0, n)})
}
