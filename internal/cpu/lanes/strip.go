package lanes

import (
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/gokernel"
)

// strip is one core's state while it runs some teams, a thread in each lane.
type strip struct {
	variant  *variant
	capacity int // the lanes for which there is room
	values   []value
	regions  []region
	spares   [4]unsafe.Pointer // room for a step's own use, in all lanes
	scratch  []uint64

	team  int // threads in one
	first int // the launch's number of the strip's first thread
	width int // how many it has
	activity
	schedule
	arrangement

	launch  *launch // nil in a Call
	faulted bool
	fault   gokernel.Fault
	err     error
}

// strip returns one with room for that many lanes.
func (p *Program) strip(v *variant, lanes int) *strip {
	if s, ok := v.idle.Get().(*strip); ok && s.capacity >= lanes {
		return s
	}
	const widest = 16
	s := &strip{variant: v, capacity: (lanes + 63) &^ 63, values: make([]value, len(v.sizes))}
	s.regions = make([]region, len(p.arrays), len(p.arrays)+len(p.locals)+2)
	// A line between the rooms keeps them from competing for the same sets of the cache, and takes a step's excess.
	bytes := cores.LineBytes + len(s.spares)*(widest*s.capacity+cores.LineBytes)
	for _, size := range v.sizes {
		bytes += size*s.capacity + cores.LineBytes
	}
	for _, l := range p.locals {
		bytes += l.size*l.length*s.capacity + cores.LineBytes
	}
	arena := make([]byte, bytes)
	arena = arena[-uintptr(unsafe.Pointer(&arena[0]))%cores.LineBytes:]
	room := func(size int) (p unsafe.Pointer) {
		p, arena = unsafe.Pointer(&arena[0]), arena[size*s.capacity+cores.LineBytes:]
		return p
	}
	for i, size := range v.sizes {
		s.values[i] = value{size: size, own: room(size)}
	}
	for c, slot := range v.constants {
		s.values[slot].setSame(c.Bits)
	}
	for _, l := range p.locals {
		s.regions = append(s.regions, region{space: gokernel.Local, window: window{base: room(l.size * l.length), count: l.length}})
	}
	for i := range s.spares {
		s.spares[i] = room(widest)
	}
	s.regions = append(s.regions, region{space: gokernel.Scratch}, region{space: gokernel.Scratch})
	for lane := range s.threads {
		s.threads[lane] = uint16(lane)
	}
	return s
}

// release hands a strip back, without anything that points into the caller's memory.
func (s *strip) release() {
	for i := range s.values {
		if v := &s.values[i]; v.borrowed {
			v.becomeDense()
		} else if v.hi == 0 {
			v.data = nil
		}
	}
	for i := range s.regions {
		if s.regions[i].space == gokernel.Global {
			s.regions[i] = region{}
		}
	}
	s.launch, s.err = nil, nil
	s.variant.idle.Put(s)
}

// give sets one of the variables that a launch gives, if the kernel reads it.
func (s *strip) give(slot, first, step int) {
	if slot != unused {
		s.values[slot].setRamp(first, step)
	}
}

// run takes some threads from the kernel's start to its end.
func (s *strip) run(first, width int) {
	s.first, s.width, s.faulted = first, width, false
	s.earliest, s.polls, s.raggedBlocks = end.number, 0, 0
	s.give(s.variant.builtins[thread], first, 1)
	s.activate(0, width)
	for b := s.variant.first; b != end; b = s.leave(b) {
		if s.moved.Len() > 0 || b.loop != nil && s.ragged() {
			s.arrange(b)
		}
		for i := 0; i < len(b.steps) && s.count > 0; i++ {
			st := &b.steps[i]
			st.run(s, st)
		}
	}
	if s.moved.Len() > 0 {
		for i := range s.values {
			s.values[i].forgetOrder()
		}
		s.forgetMoves()
	}
}

// abandon ends all the strip's threads.
func (s *strip) abandon() { s.count, s.waiting = 0, s.waiting[:0] }
