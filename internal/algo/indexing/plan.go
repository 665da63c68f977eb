package indexing

import (
	"runtime"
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
	inboxes    []inbox
	routes     []route
	leases     []*device.Lease // of the routes' vectors
}

// inbox is the blocks of recv that lie on one device and are equally wide, with their rows end to end.
// Apart, each of them would be sorted against each block of send.
type inbox struct {
	reach  plan.Home // all that it may need of send
	blocks []int
	firsts []int // the row at which each block begins, and the last one's end
}

func (b inbox) total() int { return b.firsts[len(b.blocks)] }

// route is the rows that an inbox takes from one part of a block of send.
type route struct {
	from         plan.Home // the part
	block, inbox int
	rows         rows
	ordinals     engine.Place // which of the part's rows, on its device
	places       engine.Place // which of the inbox's rows, on its device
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
	p.inboxes = p.group()
	if err := op.Step(func(s *engine.Step) error { return p.sort(op, s, index) }); err != nil {
		return nil, err
	}
	return p, op.Confirm()
}

// group sorts recv's blocks into inboxes.
func (p *Plan) group() (inboxes []inbox) {
	known := map[plan.HomeKey]int{}
	for block, home := range p.recv.Homes {
		if home.Region.Empty() {
			continue
		}
		reach := plan.Home{Device: home.Device, Region: splice(home.Region, 0, p.indexAxes, plan.Span(0, p.send.Shape[0]))}
		if _, ok := known[reach.Key()]; !ok {
			known[reach.Key()], inboxes = len(inboxes), append(inboxes, inbox{reach: reach, firsts: []int{0}})
		}
		b := &inboxes[known[reach.Key()]]
		b.blocks, b.firsts = append(b.blocks, block), append(b.firsts, b.total()+home.Region[:p.indexAxes].Size())
	}
	return inboxes
}

// bucket sorts an inbox's indices by the parts of send that have their rows.
func (p *Plan) bucket(op *engine.Op, s *engine.Step, index *engine.Array, b inbox, parts []plan.Source) buckets {
	keys, targets := s.Vector(b.reach.Device, p.keys, b.total()), make([]engine.Place, len(b.blocks))
	for i, block := range b.blocks {
		own := p.recv.Homes[block].Region[:p.indexAxes]
		targets[i] = engine.Place{Extent: own, Access: keys.Segment(b.firsts[i], own.Size()).Access}
		targets[i].Access.Strides = plan.RowMajor(own.Shape())
	}
	value := fromFront(index, p.send.Shape[0]).Cast(p.keys)
	s.Run(engine.Job{Shape: index.Shape(), Value: value, Targets: targets, Why: op.Purpose(exchange.Overhead)})
	ranges := make([]plan.Range, len(parts))
	for i, part := range parts {
		ranges[i] = part.Region[0]
	}
	return bucket(s, keys, p.keys, ranges)
}

// sort finds the routes, and sends the ordinals of each to the device that has its rows.
func (p *Plan) sort(op *engine.Op, s *engine.Step, index *engine.Array) error {
	parts, sorted := make([][]plan.Source, len(p.inboxes)), make([]buckets, len(p.inboxes))
	for i, b := range p.inboxes {
		parts[i], _ = plan.Cover(plan.SetOf(b.reach.Region), b.reach.Device, p.send.Homes)
		sorted[i] = p.bucket(op, s, index, b, parts[i])
	}
	if err := s.Flush(); err != nil {
		return err
	}
	p.routes, p.leases = nil, nil
	var pieces []exchange.Piece
	for i, b := range p.inboxes {
		for _, part := range parts[i] {
			run, on := sorted[i].in(part.Region[0]), p.send.Homes[part.Holding].Device
			if run.count == 0 {
				continue
			}
			r := route{
				from: plan.Home{Device: on, Region: part.Region}, block: part.Holding, inbox: i, rows: rowsOf(part.Region, 0, run.count),
				ordinals: p.keep(s, on, run.count), places: p.keep(s, b.reach.Device, run.count),
			}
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

// Counts returns, at [i][j], how many rows of recv's block j come from send's block i.
func (p *Plan) Counts(op *engine.Op) (counts [][]int, err error) {
	defer runtime.KeepAlive(p)
	if err := op.CheckGoMemory(8 * int64(len(p.send.Homes)) * int64(len(p.recv.Homes))); err != nil {
		return nil, err
	}
	for range p.send.Homes {
		counts = append(counts, make([]int, len(p.recv.Homes)))
	}
	between := map[[2]int][]route{}
	for _, r := range p.routes {
		between[[2]int{r.block, r.inbox}] = append(between[[2]int{r.block, r.inbox}], r)
	}
	for ends, routes := range between {
		row, b := counts[ends[0]], p.inboxes[ends[1]]
		if len(routes) == 1 && len(b.blocks) == 1 {
			row[b.blocks[0]] = routes[0].rows.region[0].Count
			continue
		}
		places, err := p.placesOf(op, routes)
		if err != nil {
			return nil, err
		}
		for _, place := range places {
			next, _ := slices.BinarySearch(b.firsts, place+1)
			row[b.blocks[next-1]]++
		}
	}
	return counts, nil
}

// placesOf reads which rows of an inbox some routes fill. A row that comes in several parts is listed once.
func (p *Plan) placesOf(op *engine.Op, routes []route) (places []int, err error) {
	vectors := make([][]byte, len(routes))
	err = op.Step(func(s *engine.Step) error {
		for i, r := range routes {
			vectors[i] = s.ReadBack(r.places, p.keys)
		}
		return nil
	})
	for _, data := range vectors {
		for i := range len(data) / p.keys.Size() {
			places = append(places, int(kernel.ScalarAt(data, p.keys, i).Int64()))
		}
	}
	slices.Sort(places)
	return slices.Compact(places), err
}
