package indexing

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/plan"
)

const (
	bulkOrder = 1 << 16 // elements of an average order, from which serving them together pays
	stretch   = 1024    // elements of one order that are put in their places before the next order's turn
)

// requestKey names a request by the buffer in which its places lie, order after order.
type requestKey struct {
	device int
	places device.Buffer
}

func (o order) request() requestKey {
	return requestKey{o.places.Access.Device, o.places.Access.Buffer}
}

func (o order) piece() plan.HomeKey {
	return plan.Home{Device: o.from.Access.Device, Region: o.from.Extent}.Key()
}

// suitsBulk says whether the orders are long ones for a vector whose devices have a routine to gather.
func (p puller) suitsBulk(orders []order) bool {
	plain := func(o order) bool { return !p.op.Gathers(o.from.Access.Device) }
	return p.source.NDim() == 1 && totalCount(orders) >= bulkOrder*len(orders) && !slices.ContainsFunc(orders, plain)
}

// carryOutInBulk is carryOut with the same traffic and more scratch. Each piece serves all its orders in one
// gather, which can then read it in order, and each request's elements go to their places in one pass.
func (p puller) carryOutInBulk(orders []order) {
	s, t := p.step, p.source.DType()
	var asks, deliveries []exchange.Piece
	var gathers []engine.Job
	requests, delivered := groups(orders, order.request), map[requestKey]engine.Place{}
	for _, group := range requests {
		delivered[group[0].request()] = s.Vector(group[0].out.Access.Device, t, totalCount(group))
	}
	for _, group := range groups(orders, order.piece) {
		from, total, at := group[0].from, totalCount(group), 0
		asked, packed := s.Vector(from.Access.Device, p.keys, total), s.Vector(from.Access.Device, t, total)
		for _, o := range group {
			asks = append(asks, engine.Piece(asked.Segment(at, o.count), o.ordinals))
			to := delivered[o.request()].Segment(o.places.Access.Offset, o.count)
			deliveries, at = append(deliveries, engine.Piece(to, packed.Segment(at, o.count))), at+o.count
		}
		value := engine.Gather(t, rowsOf(from.Extent, 0, total).among(from), engine.Load(p.keys, asked))
		gathers = append(gathers, engine.Job{Shape: []int{total}, Value: value, Targets: []engine.Place{packed}})
	}
	s.Move(asks, p.keys, p.op.Purpose(exchange.Overhead))
	for _, job := range gathers {
		s.Gather(job, engine.Place{})
	}
	s.Move(deliveries, t, p.op.Purpose(exchange.Elements))
	for _, group := range requests {
		// Each order's places rise, so going through the orders side by side keeps the writes to one line close in time.
		o, total, runs := group[0], totalCount(group), len(group)
		run := total / (runs * stretch) * stretch
		p.scatterBox(o, delivered[o.request()], 0, []int{run / stretch, runs, stretch}, []int{stretch, run, 1})
		p.scatterBox(o, delivered[o.request()], runs*run, []int{total - runs*run}, []int{1})
	}
}

// scatterBox writes some values of the request that o belongs to at their places. It reads the values and the places
// alike: from an offset on, over a shape with those strides.
func (p puller) scatterBox(o order, values engine.Place, offset int, shape, strides []int) {
	box := func(buffer engine.Place) engine.Place {
		buffer.Extent, buffer.Access.Offset, buffer.Access.Strides = plan.Whole(shape), offset, strides
		return buffer
	}
	target := rowsOf(o.out.Extent, 0, 1).among(o.out)
	target.Extent, target.Access.Strides = plan.Whole(shape), make([]int, len(shape))
	p.step.Run(engine.Job{
		Shape: shape, Value: engine.Load(p.source.DType(), box(values)), Index: engine.Load(p.keys, box(o.places)),
		Targets: []engine.Place{target},
	})
}

func totalCount(orders []order) (total int) {
	for _, o := range orders {
		total += o.count
	}
	return total
}
