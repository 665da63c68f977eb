package display

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/snapshot"
)

const (
	maxPlanRows   = 20
	maxDeviceRuns = 2 // of device numbers that a cell spells out
	minWhat       = 16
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
	levels      [perKind + 1][]*planRow // each has one row too many at most
	stage, step int                     // a stage is a step in which elements move, or the work between two
	omitted     bool
}

// planKey is what the entries of a row have in common.
type planKey struct {
	stage, from, to  int
	fromHost, toHost bool
	noun, what       string
}

type planRow struct {
	planKey
	count, steps, step int
	from, to           map[int]bool
	moves, touches     int64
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
		if kind.stage = 0; e.Activity == exchange.Sends && !bookkeeping {
			detailed.from, detailed.to = e.Device, e.To
		}
		kind.what, _, _ = strings.Cut(key.what, " step ")
		for level, key := range [...]planKey{perTransfer: detailed, perStep: key, perKind: kind} {
			p.file(level, key, e)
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

func (p *Plan) file(level int, key planKey, e *exchange.Entry) {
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
		if r.to[e.To], r.moves = true, r.moves+e.Bytes; e.Step != r.step && e.Cargo == exchange.Elements {
			r.steps, r.step = r.steps+1, e.Step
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
		for what := range strings.Lines(Style{Width: s.roomFor(last)}.Wrap(whats[i])) {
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

func (s Style) roomFor(offset int) int {
	if s.Width <= 0 {
		return 0
	}
	return max(s.Width-offset, minWhat)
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

// someDevices names a set of devices briefly: "gpu:0-3,6", "host", "9 devices". A single one has its colour.
func someDevices(set map[int]bool, names map[int]string) span {
	ids := slices.Sorted(maps.Keys(set))
	if len(ids) == 1 {
		return span{names[ids[0]], deviceInk(ids[0])}
	}
	suffix := ""
	if ids[0] == device.Host {
		ids, suffix = ids[1:], "+"+names[device.Host]
	}
	var runs []string
	for first, next := 0, 1; first < len(ids); first, next = next, next+1 {
		for next < len(ids) && ids[next] == ids[next-1]+1 {
			next++
		}
		if runs = append(runs, strconv.Itoa(ids[first])); next-first > 1 {
			runs[len(runs)-1] += "-" + strconv.Itoa(ids[next-1])
		}
	}
	if len(runs) > maxDeviceRuns {
		return plain(fmt.Sprintf("%d devices%s", len(ids), suffix))
	}
	kind, _, _ := strings.Cut(names[ids[0]], ":")
	return plain(kind + ":" + strings.Join(runs, ",") + suffix)
}

// Need is the memory that some work takes on a device, in bytes.
type Need struct {
	device.Info
	InUse, More int64 // before the work, and on top of that at its peak
}

// maxNeeds is how many rows a table of needs has.
const maxNeeds = 6

// Needs returns a table of the devices that need more memory, the fullest first, or "" if none does.
// Devices that read alike share a row.
func Needs(needs []Need, names map[int]string, s Style) string {
	needs = slices.DeleteFunc(slices.Clone(needs), func(n Need) bool { return n.More == 0 })
	if len(needs) == 0 {
		return ""
	}
	var order [][3]string
	alike := map[[3]string]map[int]bool{}
	for _, n := range slices.SortedStableFunc(slices.Values(needs), func(a, b Need) int {
		return cmp.Compare(a.Memory-a.InUse-a.More, b.Memory-b.InUse-b.More)
	}) {
		texts := [3]string{Bytes(n.More), Bytes(n.InUse), Bytes(n.Memory)}
		if alike[texts] == nil {
			order, alike[texts] = append(order, texts), map[int]bool{}
		}
		alike[texts][n.ID] = true
	}
	rows := []row{heading("on each of", "needs", "in use", "limit")}
	for _, texts := range order[:min(len(order), maxNeeds)] {
		rows = append(rows, row{someDevices(alike[texts], names), plain(texts[0]), plain(texts[1]), plain(texts[2])})
	}
	lines := tabulate(rows)
	if len(order) > maxNeeds {
		lines = append(lines, line{{indent + ellipsis + " the others have more to spare", faint}})
	}
	return s.renderAll(lines)
}

// Headline is the first line of a's table.
func Headline(name string, a snapshot.Array, s Style) string {
	return s.renderAll(headlines(name, a, s))
}
