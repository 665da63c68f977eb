package exchange

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// A dense piece of this many bytes goes to the copy engines, though a kernel could read it.
const largeMessage = 1 << 20

// link is what goes from one device to another in a step.
type link struct {
	from, to int
	boxes    []device.Box
	points   int
	route    device.Route
	byRuns   bool   // it is relayed run by run, which takes no scratch
	staged   [2]int // for each end that is packed, the message's offset in that device's scratch, in elements
}

// step sorts the work of one round of a Move by when it is queued.
type step struct {
	size            int
	packs, unpacks  map[int][]device.Box // by the device that runs them
	reads           map[int][]device.Box // from the device's own buffers, or straight from a peer's
	direct          []*link
	sends, receives map[int][]device.Message
	relays          []relay
	byRuns          []*link
}

// Move adds one step of transfers, in which each device sends each peer one message at most.
// No piece may read what another writes. Pieces within a device are copied, and count as nothing.
//
// For packing, a device takes no more scratch than all that it is to receive, or its longest message.
func (b *Batch) Move(pieces []Piece, t kernel.DType, why Purpose) {
	if len(pieces) == 0 || b.err != nil {
		return
	}
	if b.overlap.holding {
		b.overlap.moves = append(b.overlap.moves, move{pieces, t, why})
		return
	}
	if why.Story == nil {
		why.Story = b.plainStory(pieces, t)
	}
	b.move(linksOf(pieces), nil, t.Size(), why)
	b.Read(why.Story)
}

// move adds a step. The loads are more of its transfers, which the caller's kernels carry out.
func (b *Batch) move(links, loads []*link, size int, why Purpose) {
	for _, l := range links {
		l.route = b.routeOf(l, size)
		l.byRuns = b.frugal && l.route == device.Relay && (!l.dense(from) || !l.dense(to))
	}
	rounds, staging := b.schedule(links, size)
	for _, round := range rounds {
		b.round(round, staging, size)
	}
	b.queue(func() {
		if b.fabric.ledger.step++; b.fabric.ledger.journals() {
			b.noteCopies(links, loads, size, why)
		}
		for _, l := range links {
			b.fabric.pacer.work += float64(l.points)
			b.fabric.ledger.moved(l.from, l.to, int64(l.points*size), why)
		}
		for _, l := range loads {
			b.fabric.ledger.moved(l.from, l.to, int64(l.points*size), why)
		}
	})
}

// noteCopies adds to the journals what a step copies within devices, which runs beside its transfers.
func (b *Batch) noteCopies(links, loads []*link, size int, why Purpose) {
	if why.Cargo == Glance {
		return
	}
	beside := 0
	if len(loads) > 0 || slices.ContainsFunc(links, func(l *link) bool { return l.from != l.to }) {
		beside = 1
	}
	for _, l := range links {
		if l.from == l.to {
			e := demandOf(&device.Launch{Program: copiers[size], Boxes: l.boxes})
			e.Activity, e.Device, e.Purpose, e.Beside = Copies, l.from, why, beside
			b.fabric.ledger.note(e)
		}
	}
}

// round adds the work of links that run at once.
func (b *Batch) round(links []*link, staging map[int]device.Buffer, size int) {
	s := step{
		size: size, packs: map[int][]device.Box{}, unpacks: map[int][]device.Box{}, reads: map[int][]device.Box{},
		sends: map[int][]device.Message{}, receives: map[int][]device.Message{},
	}
	for _, l := range links {
		b.route(&s, l, staging)
	}
	b.copyAll(s.packs, s.size)
	b.queue(func() { b.order(s.direct, func(l *link) (int, int) { return l.from, l.to }) })
	b.copyAll(s.reads, s.size)
	b.queue(func() { b.order(s.direct, func(l *link) (int, int) { return l.to, l.from }) })
	b.commands = append(b.commands, func() error { return b.deliver(&s) })
	b.copyAll(s.unpacks, s.size)
}

func linksOf(pieces []Piece) []*link {
	var links []*link
	known := map[[2]int]*link{}
	for _, p := range pieces {
		ends := [2]int{p.From.Device, p.To.Device}
		if known[ends] == nil {
			known[ends] = &link{from: ends[0], to: ends[1]}
			links = append(links, known[ends])
		}
		l := known[ends]
		l.boxes, l.points = append(l.boxes, p.box()), l.points+plan.Size(p.Shape)
	}
	slices.SortFunc(links, func(a, b *link) int { return slices.Compare([]int{a.from, a.to}, []int{b.from, b.to}) })
	return links
}

// routeOf returns the route that a link takes. It is Direct for a copy within a device.
func (b *Batch) routeOf(l *link, size int) device.Route {
	if l.from == l.to {
		return device.Direct
	}
	route := b.fabric.Device(l.to).RouteFrom(l.from)
	if l.points*size >= largeMessage && l.dense(from) && l.dense(to) {
		return min(route, device.Paired)
	}
	return route
}

func (b *Batch) route(s *step, l *link, staging map[int]device.Buffer) {
	if l.route == device.Direct {
		if s.reads[l.to] = append(s.reads[l.to], l.boxes...); l.from != l.to {
			s.direct = append(s.direct, l)
		}
		return
	}
	if l.byRuns {
		s.byRuns = append(s.byRuns, l)
		return
	}
	src, dst := l.stage(from, staging[l.from], s.size, s.packs), l.stage(to, staging[l.to], s.size, s.unpacks)
	if l.route == device.Relay {
		s.relays = append(s.relays, relay{l.from, l.to, src, dst})
		return
	}
	b.fabric.tag++
	s.sends[l.from] = append(s.sends[l.from], device.Message{Peer: l.to, Tag: b.fabric.tag, Span: src})
	s.receives[l.to] = append(s.receives[l.to], device.Message{Peer: l.from, Tag: b.fabric.tag, Span: dst})
}

func (l *link) dense(end int) bool { return len(l.boxes) == 1 && dense(&l.boxes[0], end) }

// stage returns the message at one end of a link. Unless the elements lie there as one run, that is
// scratch, and the copies between the two are added to work.
func (l *link) stage(end int, scratch device.Buffer, size int, work map[int][]device.Box) device.Span {
	own := l.boxes[0].Operands[end]
	if l.dense(end) {
		return spanOf(own, l.points, size)
	}
	message := device.Access{Device: own.Device, Buffer: scratch, Offset: l.staged[end]}
	span := spanOf(message, l.points, size)
	for _, box := range l.boxes {
		message.Strides = plan.RowMajor(box.Shape)
		box.Operands = slices.Clone(box.Operands)
		box.Operands[from+to-end] = message
		work[own.Device] = append(work[own.Device], box.Simplify())
		message.Offset += box.Points()
	}
	return span
}

// order makes the second device of each link wait for the work queued on the first.
func (b *Batch) order(links []*link, ends func(*link) (first, second int)) {
	events := map[int]device.Event{}
	for _, l := range links {
		first, _ := ends(l)
		if _, ok := events[first]; !ok {
			events[first] = b.fabric.Device(first).Record()
		}
	}
	for _, l := range links {
		first, second := ends(l)
		b.fabric.Device(second).Wait(events[first])
	}
}

func (b *Batch) deliver(s *step) error {
	if len(s.sends) > 0 {
		for id := range b.fabric.Count() {
			if len(s.sends[id])+len(s.receives[id]) > 0 {
				b.fabric.Device(id).Exchange(s.sends[id], s.receives[id])
			}
		}
	}
	if err := b.relay(s.relays); err != nil {
		return err
	}
	for _, l := range s.byRuns {
		if err := b.relayRuns(l, s.size); err != nil {
			return err
		}
	}
	return nil
}
