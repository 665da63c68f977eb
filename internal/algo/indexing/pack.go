package indexing

import (
	"errors"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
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
	by := func(op *kernel.Op, e *engine.Expr, n int) *engine.Expr { return engine.Apply(op, e, integer(n)) }
	row = by(kernel.Add, row, d.phase)
	block := by(kernel.FloorDiv, row, d.run)
	share := by(kernel.Mul, by(kernel.Mod, block, len(d.devices)), d.share)
	turn := by(kernel.Mul, by(kernel.FloorDiv, block, len(d.devices)), d.run)
	return engine.Apply(kernel.Add, engine.Apply(kernel.Add, share, turn), by(kernel.Mod, row, d.run))
}

// pack copies a's blocks, within their devices, to where packedRow says. The other rows hold nothing.
func (d deal) pack(op *engine.Op, a *engine.Array, f engine.Form, axis int) (packed *engine.Array, err error) {
	shape := splice(f.Shape, axis, 1, d.share*len(d.devices))
	err = op.Step(func(s *engine.Step) error {
		var shares []engine.Place
		packed, shares = s.NewArray(engine.Form{DType: f.DType, Shape: shape, Homes: plan.SplitEvenly(shape, axis, d.devices)})
		portions := make([]engine.Portion, len(f.Homes))
		for i, home := range f.Homes {
			at := shares[i%len(shares)].Access
			at.Offset = (i/len(shares)*d.run + (home.Region[axis].Start+d.phase)%d.run) * at.Strides[axis]
			portions[i] = engine.Portion{Source: a, Place: engine.Place{Extent: home.Region, Access: at}}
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

// fromFewBlocks returns what take makes of a source and of a function that turns a's rows into the source's.
// A pull costs a few launches for each block that it asks, so where that many rows are wanted of thousands of
// dealt runs, the source is a packed copy, if there is room for one. Otherwise it is a, which is computed.
func fromFewBlocks(op *engine.Op, a *engine.Array, axis, wanted int, take func(*engine.Array, renumbering) (*engine.Array, error)) (*engine.Array, error) {
	f := a.Form()
	if d, ok := dealOf(f, axis); ok && wanted >= len(f.Homes) && onlyAtHome(op, a, f) {
		var result *engine.Array
		packed, err := d.pack(op, a, f, axis)
		if err == nil {
			result, err = take(packed, d.packedRow)
			op.Free(packed)
		}
		if full := (*device.FullError)(nil); !errors.As(err, &full) {
			return result, err
		}
	}
	return take(a, func(row *engine.Expr) *engine.Expr { return row })
}

type renumbering func(row *engine.Expr) *engine.Expr
