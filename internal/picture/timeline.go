package picture

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/xrepl-go/xrepl/internal/cost"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/exchange"
)

// Timeline is some work at its modelled times. To be drawn, it must have an entry.
type Timeline struct {
	Name, Topology string
	Devices        map[int]string // with Host
	Journal        []exchange.Entry
	Spans          []cost.Span // of the entries
	Later          int         // entries that follow, and have not been kept
	Total          string      // the time of all
}

func (t Timeline) title() string {
	return fmt.Sprintf("modelled, not measured: %s on %s", t.Total, t.Topology)
}

// A role is what an entry is to a device.
type role uint8

const (
	computes role = 1 << iota
	sends
	receives
)

// eachRole visits each entry once for each device that has a part in it, in the order of their starts.
func (t Timeline) eachRole(visit func(entry, on int, as role)) {
	order := make([]int, len(t.Journal))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(t.Spans[i].Start, t.Spans[j].Start) })
	for _, i := range order {
		if e := &t.Journal[i]; e.Activity == exchange.Sends {
			visit(i, e.Device, sends)
			visit(i, e.To, receives)
		} else {
			visit(i, e.Device, computes)
		}
	}
}

// A chart is a timeline at one resolution.
type chart struct {
	Timeline
	lanes   []lane
	length  time.Duration
	kinds   []*kind // of each entry
	legend  []entry
	columns int
}

// A lane is one device, or a run of them. Its rows are kernels, and transfers.
type lane struct {
	name    string
	ink     ink
	devices int
	rows    [2][]slot
	busy    [2]time.Duration // added up over its devices
}

// A slot is what a lane does in one column: the latest entry to have begun, and the roles of all.
type slot struct {
	entry int
	roles role
	first bool // the entry begins here
}

// chart gives each device a lane, or beyond most of them, each of some groups. Host has one if it takes part.
func (t Timeline) chart(columns, most, groups int) *chart {
	c, count := &chart{Timeline: t, columns: columns, length: 1}, len(t.Devices)-1
	each := 1
	if count > most {
		each = (count-1)/groups + 1
	}
	for id := 0; id < count; id += each {
		l := lane{name: t.Devices[id], ink: ink(id), devices: min(each, count-id)}
		if l.devices > 1 {
			l.name, l.ink = fmt.Sprintf("%s-%d", l.name, id+l.devices-1), plain
		}
		c.lanes = append(c.lanes, l)
	}
	if slices.ContainsFunc(t.Journal, func(e exchange.Entry) bool { return min(e.Device, e.To) == device.Host }) {
		c.lanes = append(c.lanes, lane{name: t.Devices[device.Host], ink: plain, devices: 1})
	}
	for _, span := range t.Spans {
		c.length = max(c.length, span.End)
	}
	c.fill(each)
	c.classify()
	return c
}

func (c *chart) fill(each int) {
	column := func(at time.Duration) int {
		return int(math.Round(float64(at) / float64(c.length) * float64(c.columns)))
	}
	ends := map[[2]int]time.Duration{} // by device and row
	c.eachRole(func(entry, on int, as role) {
		l, row, span := &c.lanes[len(c.lanes)-1], min(int(as/sends), 1), c.Spans[entry]
		if on != device.Host {
			l = &c.lanes[on/each]
		}
		if l.rows[row] == nil {
			l.rows[row] = make([]slot, c.columns)
		}
		first := min(column(span.Start), c.columns-1)
		for x := first; x == first || x < column(span.End); x++ {
			l.rows[row][x] = slot{entry, l.rows[row][x].roles | as, x == first}
		}
		if end := ends[[2]int{on, row}]; span.End > end {
			l.busy[row], ends[[2]int{on, row}] = l.busy[row]+span.End-max(span.Start, end), span.End
		}
	})
}

// share returns how much of the time a row is busy. Its slots cannot say that, since the briefest entry takes a whole one.
func (c *chart) share(l lane, row int) string {
	return fmt.Sprintf("%.0f%%", 100*float64(l.busy[row])/float64(l.devices)/float64(c.length))
}

// A kind is the entries that have one name.
type kind struct {
	name     string
	transfer bool
	letter   rune
	first    int // entry
	count    int
	bytes    int64
	time     time.Duration
}

const (
	maxKinds   = 10
	otherKinds = '·'
)

// classify gives letters to the kinds that take longest, in the order of their first entries.
func (c *chart) classify() {
	known := map[kind]*kind{}
	for i := range c.Journal {
		e := &c.Journal[i]
		key := kind{transfer: e.Activity == exchange.Sends, letter: otherKinds}
		key.name = exchange.WithoutStep(nameOf(e))
		if known[key] == nil {
			known[key] = new(key)
			known[key].first = i
		}
		k := known[key]
		k.count, k.bytes, k.time = k.count+1, k.bytes+e.Bytes, k.time+c.Spans[i].End-c.Spans[i].Start
		c.kinds = append(c.kinds, k)
	}
	longest := slices.SortedFunc(maps.Values(known), func(a, b *kind) int { return cmp.Or(cmp.Compare(b.time, a.time), a.first-b.first) })
	letters := map[bool]rune{false: 'A', true: 'a'}
	for _, k := range slices.SortedFunc(slices.Values(longest[:min(len(longest), maxKinds)]), func(a, b *kind) int { return a.first - b.first }) {
		k.letter = letters[k.transfer]
		letters[k.transfer]++
		amount := display.Counted(k.count, "kernel")
		if k.transfer {
			amount = display.Bytes(k.bytes) + " in " + display.Counted(k.count, "transfer")
		}
		c.legend = append(c.legend, remark(fmt.Sprintf("%c = %s (%s)", k.letter, shorten(k.name, 36), amount)))
	}
	if len(longest) > maxKinds {
		c.legend = append(c.legend, remark(fmt.Sprintf("%c = %s", otherKinds, display.Counted(len(longest)-maxKinds, "other kind"))))
	}
}

func nameOf(e *exchange.Entry) string {
	switch name := e.Name(); {
	case e.Activity != exchange.Sends || e.Cargo != exchange.Overhead:
		return name
	case name == "":
		return "indices or counts"
	default:
		return "indices or counts of " + name
	}
}

func (c *chart) remarks() []entry {
	if c.Later == 0 {
		return nil
	}
	return []entry{remark(fmt.Sprintf("these are the first %d of %d kernels and transfers", len(c.Journal), len(c.Journal)+c.Later))}
}

// eachTick visits about as many round times as wanted.
func (c *chart) eachTick(wanted int, visit func(share float64, label string)) {
	unit, units := 1.0, []string{"ns", "µs", "ms", "s"}
	for ; float64(c.length) >= 2000*unit && len(units) > 1; units = units[1:] {
		unit *= 1000
	}
	s := scale{0, float64(c.length) / unit}
	for _, v := range s.ticks(wanted, 0) {
		visit(s.share(v), s.format(v)+" "+units[0])
	}
}
