package cost

import (
	"math"
	"slices"
	"time"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/topology"
)

// Span is when an entry of a journal runs, from the journal's start.
type Span struct{ Start, End time.Duration }

// Clock is a modelled machine at work. Its times are seconds.
type Clock struct {
	topology *topology.Topology
	queues   []queue // Host first
	network  network
	step     int     // the latest that has begun
	resumed  float64 // when the program's last wait for Host ended
	total    float64
	spans    []span // of a step
}

type span struct{ start, end float64 }

// queue is the state of a device.
type queue struct {
	free float64 // when its work so far ends
	// The transfers of the steps up to besideUntil run beside its last kernels, and so can start at besideFrom.
	besideUntil int
	besideFrom  float64
	// A duplex transfer, such as the second half of a SendRecv, can start when the device was ready for the one before.
	duplexFrom float64
	inflow     span // the latest start and end of the transfers that it has received
}

// NewClock returns the clock of an idle machine.
func NewClock(t *topology.Topology) *Clock { return &Clock{topology: t} }

// Run does the next part of a journal. No step may be divided between two parts.
func (c *Clock) Run(part []exchange.Entry) { c.run(part, func(span) {}) }

// Trace is Run, and appends the span of each entry to spans.
func (c *Clock) Trace(spans []Span, part []exchange.Entry) []Span {
	c.run(part, func(s span) { spans = append(spans, Span{duration(s.start), duration(s.end)}) })
	return spans
}

// Total returns the time at which the work so far ends.
func (c *Clock) Total() time.Duration { return duration(c.total) }

func (c *Clock) run(journal []exchange.Entry, emit func(span)) {
	for len(journal) > 0 {
		n := 1
		for journal[0].Step != 0 && n < len(journal) && journal[n].Step == journal[0].Step {
			n++
		}
		if c.spans = slices.Grow(c.spans[:0], n)[:n]; journal[0].Step == 0 {
			c.spans[0] = c.compute(&journal[0], 0)
		} else {
			c.exchange(journal[:n])
		}
		for _, s := range c.spans {
			c.total = max(c.total, s.end)
			emit(s)
		}
		journal = journal[n:]
	}
}

func (c *Clock) queue(id int) *queue { return grownTo(&c.queues, id-device.Host) }

// grownTo returns an element of a list, which it first extends with zeros if need be.
func grownTo[T any](list *[]T, index int) *T {
	if index >= len(*list) {
		*list = append(*list, make([]T, index+1-len(*list))...)
	}
	return &(*list)[index]
}

// compute runs a kernel or a copy, from some time on.
func (c *Clock) compute(e *exchange.Entry, earliest float64) span {
	q := c.queue(e.Device)
	start := max(q.free, c.resumed, earliest)
	q.free = start + c.timeOf(e)
	q.duplexFrom = q.free
	switch {
	case e.Beside == 0:
		q.besideUntil = 0
	case q.besideUntil <= c.step:
		q.besideUntil, q.besideFrom = c.step+e.Beside, start
	}
	return span{start, q.free}
}

func (c *Clock) timeOf(e *exchange.Entry) float64 {
	speeds := &c.topology.Device
	if e.Device == device.Host {
		speeds = &c.topology.Host
	}
	rate := speeds.Float32
	switch e.Precision {
	case kernel.Float16:
		rate = speeds.Float16
	case kernel.Float64:
		rate = speeds.Float64
	default:
	}
	return c.topology.Launch + max(float64(e.Read+e.Written+e.Wasted)/speeds.Memory, e.Arithmetic/rate)
}

// exchange runs a step, and fills in c.spans.
func (c *Clock) exchange(step []exchange.Entry) {
	c.step = step[0].Step
	n := 0
	for ; n < len(step) && step[n].Activity == exchange.Sends; n++ {
		e := &step[n]
		c.spans[n].start = max(c.resumed, c.ready(e.Device, e.Duplex.From), c.ready(e.To, e.Duplex.To))
	}
	transfers := step[:n]
	c.network.carry(c.topology, transfers, c.spans)
	for i, s := range c.spans[:n] {
		in := &c.queue(transfers[i].To).inflow
		*in = span{max(in.start, s.start), max(in.end, s.end)}
	}
	c.combine(step[n:], c.spans[n:])
	for i, s := range c.spans[:n] {
		for _, id := range [...]int{transfers[i].Device, transfers[i].To} {
			q := c.queue(id)
			q.free, q.besideFrom = max(q.free, s.end), max(q.besideFrom, s.end)
			if id == device.Host {
				c.resumed = max(c.resumed, s.end)
			}
		}
	}
}

// ready notes and returns when a device can take part in the current step.
func (c *Clock) ready(id int, duplex bool) float64 {
	q := c.queue(id)
	switch {
	case duplex:
	case c.step <= q.besideUntil:
		q.duplexFrom = q.besideFrom
	default:
		q.duplexFrom = q.free
	}
	return q.duplexFrom
}

// combine runs the kernels of a step. The last one on each device lasts until all has arrived there.
func (c *Clock) combine(kernels []exchange.Entry, spans []span) {
	for i := range kernels {
		spans[i] = c.compute(&kernels[i], c.queue(kernels[i].Device).inflow.start)
	}
	for i := range kernels {
		if q := c.queue(kernels[i].Device); spans[i].end == q.free {
			spans[i].end = max(q.free, q.inflow.end)
		}
	}
}

// duration saturates at some 292 years.
func duration(seconds float64) time.Duration {
	if nanoseconds := math.Round(seconds * 1e9); nanoseconds < math.MaxInt64 {
		return time.Duration(nanoseconds)
	}
	return math.MaxInt64
}
