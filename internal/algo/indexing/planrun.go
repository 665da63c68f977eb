package indexing

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Run carries out the plan, and returns recv, which may be send. A nil recv makes a new array.
func (p *Plan) Run(op *engine.Op, send, recv *engine.Array) (*engine.Array, error) {
	defer runtime.KeepAlive(p) // the budget takes back the leases of a plan that nothing refers to
	operands := []*engine.Array{send}
	err := checkLike(op, "send", send, p.send)
	if recv != nil {
		operands = append(operands, recv)
		err = cmp.Or(err, checkLike(op, "recv", recv, p.recv), engine.CheckCast(send.DType(), recv.DType()), recv.Writable())
	}
	if err == nil {
		err = op.Settle(operands...)
	}
	if err != nil {
		return nil, err
	}
	var arrived *engine.Array
	err = op.Step(func(s *engine.Step) error {
		arrived = nil
		blocks, ok := p.inPlace(op, s, send, recv)
		if !ok {
			arrived, blocks = s.NewArray(engine.Form{DType: send.DType(), Shape: p.recv.Shape, Homes: p.recv.Homes, Hint: p.recv.Hint})
		}
		p.deliver(op, s, send, blocks)
		return nil
	})
	if err != nil || recv == nil || arrived == nil {
		return cmp.Or(recv, arrived), err
	}
	defer op.Free(arrived)
	return recv, op.Write(recv, engine.Read(arrived))
}

// inPlace opens recv's own blocks for the rows, which saves a pass over them. That takes an array apart from send,
// of its dtype, whose blocks are valid and are all that a write to it must reach.
func (p *Plan) inPlace(op *engine.Op, s *engine.Step, send, recv *engine.Array) ([]engine.Place, bool) {
	if recv == nil || p.indexAxes != 1 || recv.SameBase(send) || recv.DType() != send.DType() {
		return nil, false
	}
	filled := p.recv.Homes.Filled()
	for _, home := range filled {
		if part := recv.Part(home.Region); op.BytesValid(part, home.Device) < part.Bytes() {
			return nil, false
		}
	}
	if targets, err := s.Targets(recv); err != nil || len(filled) == 0 || !targets.Equal(filled) {
		return nil, false
	}
	blocks, opened := make([]engine.Place, len(p.recv.Homes)), s.Modify(recv, []plan.Region{plan.Whole(p.recv.Shape)})
	for block, home := range p.recv.Homes {
		if !home.Region.Empty() {
			blocks[block], opened = opened[0], opened[1:]
		}
	}
	return blocks, true
}

// checkLike refuses an array that is shaped or laid out otherwise than the plan expects.
func checkLike(op *engine.Op, role string, a *engine.Array, want engine.Form) error {
	got := a.Form()
	if !slices.Equal(got.Shape, want.Shape) {
		return fmt.Errorf("%s has shape %v, but the plan is for shape %v", role, got.Shape, want.Shape)
	}
	if got.Homes.Equal(want.Homes) {
		return nil
	}
	return fmt.Errorf("%s has the layout %v, but the plan is for %v; Reshard it, or make another plan",
		role, op.Layout(a), plan.Describe(want.Operand(), op.NumDevices(), want.Hint))
}

// deliver fills the blocks of recv, whose index axes lie evenly.
func (p *Plan) deliver(op *engine.Op, s *engine.Step, send *engine.Array, blocks []engine.Place) {
	t, sources := send.DType(), p.sources(op, s, send)
	values := make([]*engine.Expr, len(p.routes))
	var pieces []exchange.Piece
	for i, r := range p.routes {
		values[i] = engine.Gather(t, r.rows.among(sources[i]), r.rows.each(p.keys, r.ordinals))
		if to := r.places.Access.Device; to != r.from.Device {
			packed, delivered := s.Temporary(r.from.Device, t.Size(), r.rows.region), s.Temporary(to, t.Size(), r.rows.region)
			r.rows.store(s, packed, values[i])
			values[i], pieces = engine.Load(t, delivered), append(pieces, engine.Piece(delivered, packed))
		}
	}
	s.Move(pieces, t, op.Purpose(exchange.Elements))
	outs, dealt := p.receptacles(s, t, blocks)
	for i, r := range p.routes {
		r.rows.scatter(s, outs[r.inbox], r.rows.each(p.keys, r.places), values[i], exchange.Purpose{})
	}
	s.Move(dealt, t, exchange.Purpose{})
}

// receptacles returns where each inbox gets its rows: in its one block, or else in scratch, with the copies from there.
func (p *Plan) receptacles(s *engine.Step, t kernel.DType, blocks []engine.Place) (outs []engine.Place, dealt []exchange.Piece) {
	for _, b := range p.inboxes {
		if len(b.blocks) == 1 {
			out, _ := flatten(blocks[b.blocks[0]], 0, p.indexAxes)
			outs = append(outs, out)
			continue
		}
		joined := s.Temporary(b.reach.Device, t.Size(), rowsOf(b.reach.Region, 0, b.total()).region)
		for i, block := range b.blocks {
			out, _ := flatten(blocks[block], 0, p.indexAxes)
			own := joined.At(joined.Extent.With(0, plan.Span(b.firsts[i], b.firsts[i+1])))
			dealt = append(dealt, engine.Piece(out, engine.Place{Extent: out.Extent, Access: own}))
		}
		outs = append(outs, joined)
	}
	return outs, dealt
}

// sources returns where each route finds its part of send. The ordinals lie at the part's home, so a part
// that is not valid there in one buffer goes there first, to scratch.
func (p *Plan) sources(op *engine.Op, s *engine.Step, send *engine.Array) []engine.Place {
	sources, known := make([]engine.Place, len(p.routes)), map[plan.HomeKey]engine.Place{}
	var pieces []exchange.Piece
	for i, r := range p.routes {
		found := engine.Locate(send, r.from.Region, r.from.Device)
		if len(found) == 1 && found[0].Access.Device == r.from.Device {
			sources[i] = found[0]
			continue
		}
		key := r.from.Key()
		if _, ok := known[key]; !ok {
			known[key] = s.Temporary(r.from.Device, send.DType().Size(), r.from.Region)
			for _, src := range found {
				pieces = append(pieces, engine.Piece(known[key], src))
			}
		}
		sources[i] = known[key]
	}
	s.Move(pieces, send.DType(), op.Purpose(exchange.Elements))
	return sources
}
