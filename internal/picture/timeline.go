package picture

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/xrepl-go/xrepl/internal/cost"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/intmath"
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
	order := intmath.Counting(len(t.Journal))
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

// A lane is one device, or a run of them.
type lane struct {
	name    string
	ink     ink
	devices int
	rows    [2][]slot
	busy    [2]time.Duration // added up over its devices
}

// The rows of a lane.
const (
	kernelRow = iota
	transferRow
)

// A slot is what a lane does in one column: the latest entry to have begun, and the roles of all.
type slot struct {
	entry int
	roles role
	first bool // the entry begins here
}

// chart gives each device a lane. If there are more than most, neighbours share one, to make about groups lanes.
// Host has a lane if it takes part.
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

// fill puts the entries into the slots of lanes that have so many devices each.
func (c *chart) fill(each int) {
	column := func(at time.Duration) int {
		return int(math.Round(float64(at) / float64(c.length) * float64(c.columns)))
	}
	ends := map[[2]int]time.Duration{} // by device and row
	c.eachRole(func(entry, on int, as role) {
		l, row, span := &c.lanes[len(c.lanes)-1], transferRow, c.Spans[entry]
		if as == computes {
			row = kernelRow
		}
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
