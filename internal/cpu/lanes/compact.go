package lanes

import (
	"math/bits"

	"github.com/xrepl-go/xrepl/internal/gokernel"
)

// arrangement says which thread each lane has. They are in order, but for the time of a loop that has lost some.
type arrangement struct {
	threads      [maxLanes]uint16 // counted from the strip's first
	moved        gokernel.Span    // the lanes that may have another's
	within       *gokernel.Span   // the loop for which they have
	raggedBlocks int              // that have run in a loop, with idle lanes among the active ones
	swaps        [maxLanes / 2][2]uint16
	needed       set
}

// patience is how many blocks may run with idle lanes among the active ones, before it pays to move the lanes and move them back.
const patience = 12

// arrange moves the lanes for a block, if that pays. Threads out of order make dense accesses scattered.
func (s *strip) arrange(b *block) {
	if s.moved.Len() > 0 && (b.number < s.within.Start || b.number >= s.within.Stop) {
		s.restore(b)
	}
	if b.loop == nil || !s.ragged() || s.earliest < b.loop.Stop {
		return
	}
	if s.moved.Len() == 0 {
		if s.raggedBlocks++; s.raggedBlocks < patience || 4*s.count > 3*(s.hi-s.lo) {
			return
		}
		s.moved, s.within = gokernel.Span{Start: s.lo, Stop: s.hi}, b.loop
	}
	s.compact(b)
}

// compact swaps the last active lanes with the first idle ones, until none is idle between them.
func (s *strip) compact(b *block) {
	var packed mask
	packed.run(s.lo, s.lo+s.count)
	holes, strays := 0, 0
	for i := s.lo >> 6; i < (s.hi+63)>>6; i++ {
		for word := packed[i] &^ s.active[i]; word != 0; word &= word - 1 {
			s.swaps[holes][0] = uint16(64*i + bits.TrailingZeros64(word))
			holes++
		}
		for word := s.active[i] &^ packed[i]; word != 0; word &= word - 1 {
			s.swaps[strays][1] = uint16(64*i + bits.TrailingZeros64(word))
			strays++
		}
	}
	swaps := s.swaps[:holes]
	for slot := range members(s.neededAt(b)) {
		if v := &s.values[slot]; v.shape == dense {
			s.settle(v)
			movers[v.size].swap(v.own, swaps)
		} else {
			v.forgetOrder()
		}
	}
	for _, pair := range swaps {
		s.threads[pair[0]], s.threads[pair[1]] = s.threads[pair[1]], s.threads[pair[0]]
	}
	for i := range s.waiting {
		lanes := &s.waiting[i].lanes
		for _, pair := range swaps {
			if lanes.has(int(pair[0])) {
				lanes.flip(int(pair[0]))
				lanes.flip(int(pair[1]))
			}
		}
	}
	s.moved = gokernel.Span{Start: min(s.moved.Start, s.lo), Stop: max(s.moved.Stop, s.hi)}
	s.activate(s.lo, s.lo+s.count)
}

// neededAt returns the variables that some lane needs, when the active ones are about to run a block.
func (s *strip) neededAt(b *block) set {
	s.needed = append(s.needed[:0], b.live...)
	for i := range s.waiting {
		s.needed.join(s.waiting[i].block.live)
	}
	return s.needed
}

// restore gives each thread its own lane again.
func (s *strip) restore(b *block) {
	lo, hi := s.moved.Start, s.moved.Stop
	for slot := range members(s.neededAt(b)) {
		if v := &s.values[slot]; v.shape == dense {
			s.settle(v)
			s.spread(v, s.spares[0], lo, hi)
			movers[v.size].unpack(v.own, s.spares[0], s.threads[lo:hi])
		} else {
			v.forgetOrder()
		}
	}
	for i := range s.waiting {
		s.restoreMask(&s.waiting[i].lanes)
	}
	if s.count < s.width {
		s.restoreMask(&s.active)
		s.recount(0, s.width)
	}
	s.forgetMoves()
}

func (s *strip) restoreMask(m *mask) {
	var restored mask
	for lane := range members(m[:]) {
		restored.flip(int(s.threads[lane]))
	}
	*m = restored
}

// forgetOrder drops the lanes that a ramp has written out, when threads change lanes.
func (v *value) forgetOrder() {
	if v.shape == ramp {
		v.hi = 0
	}
}

func (s *strip) forgetMoves() {
	for lane := s.moved.Start; lane < s.moved.Stop; lane++ {
		s.threads[lane] = uint16(lane)
	}
	s.moved, s.raggedBlocks = gokernel.Span{}, 0
}
