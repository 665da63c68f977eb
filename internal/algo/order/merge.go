package order

import (
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// transfer is a span of one block that goes to a span of another.
type transfer struct {
	from, to     int
	source, dest plan.Range
}

// merge orders each row, given that each block is in order.
func (t *table) merge() {
	rows := t.splitRows()
	if len(rows) == 0 {
		return
	}
	var cuts []*cut
	for _, runs := range rows {
		for _, block := range runs {
			cuts = append(cuts, t.cutAt(runs, t.form.Homes[block].Region[t.axis].Stop()))
		}
	}
	if t.find(cuts); t.err != nil {
		return
	}
	transfers, runs := t.transfers(cuts), make([][]int, len(t.form.Homes))
	for _, tr := range transfers {
		runs[tr.to] = append(runs[tr.to], tr.dest.Start-t.form.Homes[tr.to].Region[t.axis].Start)
	}
	t.keys = t.exchanged(t.keys, transfers, exchange.Elements)
	t.payload = t.exchanged(t.payload, transfers, exchange.Overhead)
	t.step(func(s *engine.Step) error {
		for block, starts := range runs {
			if len(starts) > 1 {
				t.sortBlock(s, block, device.Sort{Runs: starts})
			}
		}
		return nil
	})
}

// transfers says how each block is filled, given the cut at the end of each run in turn.
func (t *table) transfers(cuts []*cut) (transfers []transfer) {
	var earlier []int // what the blocks before this one take of each run
	for to, home := range t.form.Homes {
		along := home.Region[t.axis]
		if along.Count == t.form.Shape[t.axis] {
			transfers = append(transfers, transfer{to, to, along, along})
			continue
		}
		c, at := cuts[0], along.Start
		if at == 0 {
			earlier = make([]int, len(c.runs))
		}
		for i, from := range c.runs {
			if count := c.low[i] - earlier[i]; count > 0 {
				first := t.form.Homes[from].Region[t.axis].Start + earlier[i]
				transfers = append(transfers, transfer{from, to, plan.Span(first, first+count), plan.Span(at, at+count)})
				at += count
			}
		}
		earlier, cuts = c.low, cuts[1:]
	}
	return transfers
}

// exchanged replaces a column with the one that the transfers make of it.
func (t *table) exchanged(old column, transfers []transfer, cargo exchange.Cargo) column {
	if old.Array == nil {
		return old
	}
	defer t.op.Free(old.Array)
	return t.column(old.DType(), func(s *engine.Step, places []engine.Place) {
		pieces := make([]exchange.Piece, len(transfers))
		for i, tr := range transfers {
			pieces[i] = copyOf(t.span(places[tr.to], tr.dest), t.span(old.places[tr.from], tr.source))
		}
		s.Move(pieces, old.DType(), t.op.Purpose(cargo))
	})
}
