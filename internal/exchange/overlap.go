package exchange

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// minInterior is the fewest points that take longer to compute than a launch of their own takes to queue.
const minInterior = 1 << 20

// overlap is the moves that a batch keeps back until it knows the launches that need them.
type overlap struct {
	holding bool
	moves   []move
}

type move struct {
	pieces []Piece
	dtype  kernel.DType
	why    Purpose
}

// Work is a launch, and the device that runs it.
type Work struct {
	On int
	*device.Launch
}

// Hold keeps back the moves that fetch adds, which must add nothing else. If it reports any, Overlap must follow.
func (b *Batch) Hold(fetch func()) (held bool) {
	b.overlap.holding, b.overlap.moves = true, nil
	fetch()
	b.overlap.holding = false
	return b.overlap.moves != nil
}

// Overlap adds the moves that were kept back, and then the launches. The interior of a launch, which is the boxes that
// touch nothing in transit, is forked before the moves: it runs beside them, and waits for no peer.
// A launch counts as one kernel all the same.
func (b *Batch) Overlap(work []Work, counted bool) {
	moves := b.overlap.moves
	b.overlap.moves = nil
	var forked []int
	var t *transit
	for _, w := range work {
		if w.Program.Statement.Action != kernel.Store || points(w.Boxes) < minInterior {
			continue
		}
		if t == nil {
			t = b.transitOf(moves)
		}
		if interior, edges := t.split(w); points(interior) >= minInterior {
			l := &device.Launch{Program: w.Program, Scalars: w.Scalars, Boxes: interior}
			b.add(launch{Launch: l, on: w.On, counted: counted && edges == nil, forked: true, beside: t.steps})
			w.Boxes, forked = edges, append(forked, w.On)
		}
	}
	for _, m := range moves {
		b.Move(m.pieces, m.dtype, m.why)
	}
	for _, w := range work {
		b.Launch(w.On, w.Launch, counted)
	}
	for _, on := range slices.Compact(forked) {
		b.queue(b.fabric.Device(on).Join)
	}
}

func points(boxes []device.Box) (n int) {
	for i := range boxes {
		n += boxes[i].Points()
	}
	return n
}

// transit is the buffers that some moves touch.
type transit struct {
	written map[buffer]bool // false for one that is only read
	devices map[int]bool
	steps   int // moves between devices
}

type buffer struct {
	device int
	device.Buffer
}

// transitOf returns a transit without devices if a move is relayed, since that can fail between a fork and its join.
func (b *Batch) transitOf(moves []move) *transit {
	t := &transit{written: map[buffer]bool{}, devices: map[int]bool{}}
	for _, m := range moves {
		if slices.ContainsFunc(m.pieces, func(p Piece) bool { return p.From.Device != p.To.Device }) {
			t.steps++
		}
		for _, p := range m.pieces {
			src, dst := buffer{p.From.Device, p.From.Buffer}, buffer{p.To.Device, p.To.Buffer}
			if src.device != dst.device && b.fabric.Device(dst.device).RouteFrom(src.device) == device.Relay {
				return &transit{}
			}
			if _, ok := t.written[src]; !ok {
				t.written[src] = false
			}
			t.written[dst], t.devices[src.device], t.devices[dst.device] = true, true, true
		}
	}
	return t
}

// split sorts the boxes of a launch by whether they must follow the moves. A device that takes no part in those has no interior.
func (t *transit) split(w Work) (interior, edges []device.Box) {
	for _, box := range w.Boxes {
		if t.devices[w.On] && !t.holdsUp(&box) {
			interior = append(interior, box)
		} else {
			edges = append(edges, box)
		}
	}
	return interior, edges
}

func (t *transit) holdsUp(box *device.Box) bool {
	for slot, a := range box.Operands {
		if written, touched := t.written[buffer{a.Device, a.Buffer}]; written || touched && slot == kernel.Output {
			return true
		}
	}
	return false
}
