package indexing

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// deal describes blocks that are runs of one axis, dealt to some devices in turn.
type deal struct {
	devices    []int
	run, phase int // phase is how much shorter the first run is
	share      int // the most rows that a device has
}

// dealOf returns the deal that gives a form's blocks, if there is one and the blocks are many.
func dealOf(f engine.Form, axis int) (deal, bool) {
	if len(f.Homes) <= fewBlocks {
		return deal{}, false
	}
	d, all := deal{devices: f.Homes.Devices(), run: f.Homes[1].Region[axis].Count}, plan.Whole(f.Shape)
	d.phase, d.share = d.run-f.Homes[0].Region[axis].Count, ((len(f.Homes)-1)/len(d.devices)+1)*d.run
	for i, home := range f.Homes {
		along := plan.Span(max(i*d.run-d.phase, 0), min((i+1)*d.run-d.phase, f.Shape[axis]))
		if home.Region.Empty() || home.Device != d.devices[i%len(d.devices)] || !slices.Equal(home.Region, all.With(axis, along)) {
			return deal{}, false
		}
	}
	return d, true
}

// packedRow returns where a row lies once each device's runs are laid end to end, and the devices' shares too.
func (d deal) packedRow(row *engine.Expr) *engine.Expr {
	by := func(op *kernel.Op, e *engine.Expr, n int) *engine.Expr { return engine.Apply(op, e, engine.Integer(n)) }
	row = by(kernel.Add, row, d.phase)
	block := by(kernel.FloorDiv, row, d.run)
	share := by(kernel.Mul, by(kernel.Mod, block, len(d.devices)), d.share)
	turn := by(kernel.Mul, by(kernel.FloorDiv, block, len(d.devices)), d.run)
	return engine.Apply(kernel.Add, engine.Apply(kernel.Add, share, turn), by(kernel.Mod, row, d.run))
}

// packedNumber is packedRow for a row that is known.
func (d deal) packedNumber(row int) int {
	block := (row + d.phase) / d.run
	return block%len(d.devices)*d.share + block/len(d.devices)*d.run + (row+d.phase)%d.run
}

// within returns the place of a block among the shares of a packed copy.
func (d deal) within(shares []engine.Place, block plan.Region, axis int) engine.Place {
	row := block[axis].Start + d.phase
	at := shares[row/d.run%len(shares)].Access
	at.Offset = (row/d.run/len(shares)*d.run + row%d.run) * at.Strides[axis]
	return engine.Place{Extent: block, Access: at}
}

// pack copies a's blocks, within their devices, to where packedRow says. The other rows hold nothing.
func (d deal) pack(op *engine.Op, a *engine.Array, f engine.Form, axis int) (packed *engine.Array, err error) {
	shape := splice(f.Shape, axis, 1, d.share*len(d.devices))
	err = op.Step(func(s *engine.Step) error {
		var shares []engine.Place
		packed, shares = s.NewArray(engine.Form{DType: f.DType, Shape: shape, Homes: plan.SplitEvenly(shape, axis, d.devices)})
		portions := make([]engine.Portion, len(f.Homes))
		for i, home := range f.Homes {
			portions[i] = engine.Portion{Source: a, Place: d.within(shares, home.Region, axis)}
		}
		s.Deliver(portions)
		return nil
	})
	return packed, err
}

// onlyAtHome reports whether each device holds as much of a as its blocks have, so that a pull from a
// packed copy moves what a pull from a would.
func onlyAtHome(op *engine.Op, a *engine.Array, f engine.Form) bool {
	own := map[int]int64{}
	for _, home := range f.Homes {
		own[home.Device] += int64(home.Region.Size() * f.DType.Size())
	}
	for id := device.Host; id < op.NumDevices(); id++ {
		if op.BytesValid(a, id) != own[id] {
			return false
		}
	}
	return true
}

// fromFewBlocks calls take with the array to pull a's rows from, and with the numbers that they have there. That is usually a,
// which is computed. But a pull costs a few launches for each block, so if many rows are wanted of thousands of cyclic runs,
// it is a packed copy with one block on each device, if there is room for one.
func fromFewBlocks(op *engine.Op, a *engine.Array, axis, wanted int, take func(*engine.Array, renumbering) (*engine.Array, error)) (*engine.Array, error) {
	f := a.Form()
	if d, ok := dealOf(f, axis); ok && wanted >= len(f.Homes) && onlyAtHome(op, a, f) {
		var result *engine.Array
		packed, err := d.pack(op, a, f, axis)
		if err == nil {
			result, err = take(packed, d.packedRow)
			op.Free(packed)
		}
		if !engine.IsFull(err) {
			return result, err
		}
	}
	return take(a, sameRow)
}

// A renumbering turns the rows of an array into those of its packed copy.
type renumbering func(row *engine.Expr) *engine.Expr

func sameRow(row *engine.Expr) *engine.Expr { return row }

// carry runs the step of a write, with its values packed if fromFewBlocks finds that better.
func (p putter) carry(build func(putter, *engine.Step) error) error {
	run := func(source *engine.Array, row renumbering) (*engine.Array, error) {
		q := p
		q.source, q.sourceRow = source, row
		if source != nil {
			q.keys = keyType(p.target.Shape()[p.axis], source.Shape()[p.axis])
		}
		return nil, p.op.Step(func(s *engine.Step) error { return build(q, s) })
	}
	var err error
	if p.source == nil {
		_, err = run(nil, sameRow)
	} else {
		_, err = fromFewBlocks(p.op, p.source, p.axis, p.index.Size(), run)
	}
	return err
}

// unpack copies a packed array back into the one that it was made from.
func (d deal) unpack(op *engine.Op, packed, a *engine.Array, axis int) error {
	return op.Step(func(s *engine.Step) error {
		var shares []engine.Place
		for _, home := range packed.Homes() {
			shares = append(shares, engine.Locate(packed, home.Region, home.Device)[0])
		}
		var pieces []exchange.Piece
		for _, place := range s.Overwrite(a) {
			pieces = append(pieces, engine.Piece(place, d.within(shares, place.Extent, axis)))
		}
		s.Move(pieces, a.DType(), op.Purpose(exchange.Elements))
		return nil
	})
}

// Packing pays, and is likely to write no block in vain, from this many indices for each block.
const indicesToPack = 16

// intoFewBlocks calls write with p, whose target is computed. A write costs a few launches for each block, so where
// many rows of thousands of dealt runs are named, it goes to a packed copy instead, if there is room for one.
func (p putter) intoFewBlocks(write func(putter) error) error {
	f := p.target.Form()
	if d, ok := dealOf(f, p.axis); ok && p.index.Size() >= indicesToPack*len(f.Homes) && onlyAtHome(p.op, p.target, f) {
		if err := p.intoPacked(d, f, write); !engine.IsFull(err) {
			return err
		}
	}
	return write(p)
}

// intoPacked packs the target, calls write with that copy and a renumbered index, and unpacks it.
func (p putter) intoPacked(d deal, f engine.Form, write func(putter) error) (err error) {
	q := p
	if q.target, err = d.pack(p.op, p.target, f, p.axis); err != nil {
		return err
	}
	defer p.op.Free(q.target)
	q.keys = keyType(q.target.Shape()[p.axis], p.index.Size())
	shape, rows := p.index.Shape(), d.packedRow(fromFront(p.index, f.Shape[p.axis])).Cast(q.keys)
	err = p.op.Step(func(s *engine.Step) error {
		var places []engine.Place
		q.index, places = s.NewArray(engine.Form{DType: q.keys, Shape: shape, Homes: p.parts()})
		s.Run(engine.Job{Shape: shape, Value: rows, Targets: places, Why: p.op.Purpose(exchange.Overhead)})
		return nil
	})
	if err != nil {
		return err
	}
	defer p.op.Free(q.index)
	if err := write(q); err != nil {
		return err
	}
	return d.unpack(p.op, q.target, p.target, p.axis)
}
