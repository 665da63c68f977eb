package indexing

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// arrival is the indices that name rows of one home of the target, in their order, on its device.
type arrival struct {
	plan.Home
	rows     rows
	ordinals engine.Place // among the home's rows; -1 where a later index is the same
	sources  engine.Place // where each index stood: the row of the source that it takes
	values   engine.Place
	named    []byte // the ordinals, in Go, if they are few
}

const (
	// The directory learns of up to this many rows of a block one by one. More count as the whole block.
	fewRows = 64
	// Beyond this many blocks, so does any number of rows, and an index is sorted once on each device.
	fewBlocks = 256
)

func (a arrival) total() int { return a.ordinals.Extent.Size() }

// written returns regions that hold the rows that the arrival names.
func (a arrival) written(keys kernel.DType) (regions []plan.Region) {
	if a.named == nil {
		return []plan.Region{a.Region}
	}
	for i := range a.total() {
		if ordinal := int(kernel.ScalarAt(a.named, keys, i).Int64()); ordinal >= 0 {
			row := a.Region[a.rows.axis].At(ordinal)
			regions = append(regions, a.Region.With(a.rows.axis, plan.Span(row, row+1)))
		}
	}
	return regions
}

// sendTo sorts the index where it lies, and sends each of some homes of the target the indices that name its rows.
// It flushes the step, to learn how many those are.
func (p putter) sendTo(homes plan.Placement) ([]arrival, error) {
	s := p.step
	ranges := make([]plan.Range, len(homes))
	for i, home := range homes {
		ranges[i] = home.Region[p.axis]
	}
	parts := p.parts()
	sorted := make([]buckets, len(parts))
	value := fromFront(p.index, p.target.Shape()[p.axis]).Cast(p.keys)
	for i, part := range parts {
		sorted[i] = bucket(s, keysOf(p.op, s, value, p.index.Shape(), part.Region, part.Device), p.keys, ranges)
	}
	if err := s.Flush(); err != nil {
		return nil, err
	}
	var arrivals []arrival
	var pieces []exchange.Piece
	var finish []func()
	for _, home := range homes {
		runs, total := make([]run, len(parts)), 0
		for i := range parts {
			runs[i] = sorted[i].in(home.Region[p.axis])
			total += runs[i].count
		}
		if total > 0 {
			a := arrival{Home: home, rows: rowsOf(home.Region, p.axis, total), ordinals: s.Vector(home.Device, p.keys, total)}
			if p.source != nil {
				a.sources = s.Vector(home.Device, p.keys, total)
			}
			arrivals, pieces = append(arrivals, a), append(pieces, a.collect(runs)...)
			finish = append(finish, func() { p.dropRepeats(a, parts, runs) })
		}
	}
	s.Move(pieces, p.keys, p.op.Purpose(exchange.Overhead))
	for _, f := range finish {
		f()
	}
	return arrivals, nil
}

// parts cuts the index into runs, in their order, and says where each is sorted.
func (p putter) parts() plan.Placement {
	f := p.index.Form()
	if len(f.Homes) > fewBlocks {
		return plan.SplitEvenly(f.Shape, 0, f.Homes.Devices()).Filled()
	}
	return slices.CompactFunc(slabsOf(f, 1).Filled(), func(a, b plan.Home) bool { return a.Region[0] == b.Region[0] })
}

// collect returns the copies that join runs into the arrival.
func (a arrival) collect(runs []run) (pieces []exchange.Piece) {
	at := 0
	for _, r := range runs {
		if r.count == 0 {
			continue
		}
		pieces = append(pieces, engine.Piece(a.ordinals.Segment(at, r.count), r.ordinals))
		if a.sources.Extent != nil {
			pieces = append(pieces, engine.Piece(a.sources.Segment(at, r.count), r.places))
		}
		at += r.count
	}
	return pieces
}

// dropRepeats strikes out all but the last of equal indices, so that only its value moves and is written.
// It also turns each place within a part of the index into a place within the whole.
func (p putter) dropRepeats(a arrival, parts plan.Placement, runs []run) {
	if !p.repeats {
		p.step.Call(a.Device, device.KeepLast{N: a.total(), Keys: a.ordinals.Access.Buffer, KeyType: p.keys})
	}
	at := 0
	for i, r := range runs {
		if r.count == 0 || p.source == nil {
			continue
		}
		sources := a.sources.Segment(at, r.count)
		lost := engine.Apply(kernel.Lt, engine.Load(p.keys, a.ordinals.Segment(at, r.count)), engine.Integer(0))
		source := engine.Apply(kernel.Add, engine.Load(p.keys, sources), engine.Integer(parts[i].Region[0].Start))
		rows{sources.Extent, 0}.store(p.step, sources, engine.Apply(kernel.Where, lost, engine.Integer(-1), p.sourceRow(source)).Cast(p.keys))
		at += r.count
	}
}
