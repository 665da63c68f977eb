package display

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
)

const (
	maxPlanRows  = 20
	minWhatWidth = 16 // columns that the last one gets, even where the table is then too wide
)

// The levels of detail of a plan: a row for each transfer, for each step, or for each kind of work.
const (
	perTransfer = iota
	perStep
	perKind
)

// Plan sums up a journal, in the greatest detail that a screen has room for. It does not grow with the journal.
// Its zero value is empty.
type Plan struct {
	levels      [perKind + 1][]*planRow // a level stops growing once it has too many rows to be shown
	stage, step int                     // a stage is a step in which elements move, or the work between two
	omitted     bool                    // even the last level has left some work out
}

// planKey is what the entries of a row have in common.
type planKey struct {
	stage, from, to  int
	fromHost, toHost bool
	noun, what       string
}

type planRow struct {
	planKey
	count           int // of entries
	steps, lastStep int // how many steps have moved elements, and the latest
	from, to        map[int]bool
	moves, touches  int64
}

// Add takes the next part of a journal.
func (p *Plan) Add(part []exchange.Entry) {
	for i := range part {
		e := &part[i]
		bookkeeping := e.Cargo == exchange.Overhead
		if e.Step != p.step && !bookkeeping {
			p.stage, p.step = p.stage+1, e.Step
		}
		key := planKey{stage: p.stage, noun: nounOf(e), what: e.Name()}
		if e.Activity == exchange.Sends {
			key.fromHost, key.toHost = e.Device == device.Host, e.To == device.Host
			if bookkeeping {
				key.what = "indices and counts"
			}
		}
		detailed, kind := key, key
		if e.Activity == exchange.Sends && !bookkeeping {
			detailed.from, detailed.to = e.Device, e.To
		}
		kind.stage, kind.what = 0, exchange.WithoutStep(key.what)
		for level, key := range [...]planKey{perTransfer: detailed, perStep: key, perKind: kind} {
			p.addTo(level, key, e)
		}
	}
}

func nounOf(e *exchange.Entry) string {
	switch {
	case e.Activity == exchange.Sends:
		return "transfer"
	case e.Counted:
		return "kernel"
	case e.Activity == exchange.Computes && e.Beside > 0:
		return "interior"
	case e.Activity == exchange.Computes:
		return "side kernel"
	}
	return "local move"
}

// addTo counts an entry in its row of one level.
func (p *Plan) addTo(level int, key planKey, e *exchange.Entry) {
	rows := &p.levels[level]
	if len(*rows) > maxPlanRows && level != perKind {
		return
	}
	at := slices.IndexFunc(*rows, func(r *planRow) bool { return r.planKey == key })
	if at < 0 {
		if level == perKind && len(*rows) == 2*maxPlanRows {
			p.omitted = true
			return
		}
		at, *rows = len(*rows), append(*rows, &planRow{planKey: key, from: map[int]bool{}, to: map[int]bool{}})
	}
	r := (*rows)[at]
	r.count, r.from[e.Device], r.touches = r.count+1, true, r.touches+e.Read+e.Written
	if e.Activity == exchange.Sends {
		r.to[e.To], r.moves = true, r.moves+e.Bytes
		if e.Step != r.lastStep && e.Cargo == exchange.Elements {
			r.steps, r.lastStep = r.steps+1, e.Step
		}
	}
}

// Table returns the rows, or "" if there is no work. names has the devices' names.
func (p *Plan) Table(names map[int]string, s Style) string {
	level := perTransfer
	for level < perKind && len(p.levels[level]) > maxPlanRows {
		level++
	}
	if len(p.levels[level]) == 0 {
		return ""
	}
	rows, whats := []row{heading("work", "devices", "moves", "touches", "what")}, []string{""}
	for _, r := range p.levels[level] {
		rows, whats = append(rows, r.row(names)), append(whats, r.what)
		if r.steps > 1 {
			whats[len(whats)-1] += fmt.Sprintf(", in %d steps", r.steps)
		}
	}
	widths := measure(rows)
	last := widths.offset(len(widths) - 1)
	var lines []line
	for i, r := range rows {
		l := widths.align(r)
		for what := range strings.Lines(Style{Width: max(s.roomAfter(last), minWhatWidth)}.Wrap(whats[i])) {
			lines, l = append(lines, append(l, plain(strings.Repeat(" ", last-l.width())+strings.TrimSpace(what)))), nil
		}
		if l != nil {
			lines = append(lines, l)
		}
	}
	if p.omitted {
		lines = append(lines, line{{indent + ellipsis + " more kinds of work", faint}})
	}
	return s.renderAll(lines)
}

func (r *planRow) row(names map[int]string) row {
	work := Counted(r.count, r.noun)
	where := someDevices(r.from, names)
	if len(r.to) == 0 {
		return row{plain(work), where, {}, plain(Bytes(r.touches))}
	}
	where.text += " → " + someDevices(r.to, names).text
	return row{plain(work), where, {Bytes(r.moves), strong}}
}
