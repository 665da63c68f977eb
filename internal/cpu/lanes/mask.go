package lanes

import (
	"math/bits"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/cpu/sift"
	"github.com/xrepl-go/xrepl/internal/gokernel"
)

const maxLanes = gokernel.MaxTeamSize

// mask has a bit for each lane.
type mask [maxLanes / 64]uint64

func (m *mask) has(lane int) bool { return m[lane>>6]>>(lane&63)&1 != 0 }

func (m *mask) flip(lane int) { m[lane>>6] ^= 1 << (lane & 63) }

func (m *mask) join(other *mask) {
	for i := range m {
		m[i] |= other[i]
	}
}

// run makes it the lanes from lo up to hi, which are some.
func (m *mask) run(lo, hi int) {
	*m = mask{}
	for i := lo >> 6; i <= (hi-1)>>6; i++ {
		m[i] = ^uint64(0)
	}
	m[lo>>6] &= ^uint64(0) << (lo & 63)
	m[(hi-1)>>6] &= ^uint64(0) >> (-hi & 63)
}

// activity is the lanes that run.
type activity struct {
	active mask
	lo, hi int // the first of them, and one past the last
	count  int

	// Other forms of the mask, which are made when a step wants them.
	listed, flagged bool
	listRoom        [maxLanes]uint16
	flagRoom        [maxLanes / 8]uint64
}

// ragged reports whether idle lanes lie between the active ones.
func (a *activity) ragged() bool { return a.count < a.hi-a.lo }

func (a *activity) activate(lo, hi int) {
	a.active.run(lo, hi)
	a.lo, a.hi, a.count = lo, hi, hi-lo
}

// recount follows a change of the mask, all of whose lanes lie from lo up to hi.
func (a *activity) recount(lo, hi int) {
	first, last, count := 0, 0, 0
	for i := lo >> 6; i < (hi+63)>>6; i++ {
		if word := a.active[i]; word != 0 {
			if count == 0 {
				first = 64*i + bits.TrailingZeros64(word)
			}
			last, count = 64*i+bits.Len64(word), count+bits.OnesCount64(word)
		}
	}
	a.lo, a.hi, a.count, a.listed, a.flagged = first, last, count, false, false
}

// list returns how far each active lane lies from the first, or nil if there is no idle one between them.
func (a *activity) list() []uint16 {
	if !a.ragged() {
		return nil
	}
	if !a.listed {
		n := 0
		for lane := range members(a.active[:(a.hi+63)>>6]) {
			a.listRoom[n] = uint16(lane - a.lo)
			n++
		}
		a.listed = true
	}
	return a.listRoom[:a.count]
}

// flags returns the mask as bools, from the first active lane on.
func (a *activity) flags() unsafe.Pointer {
	if !a.flagged {
		eights := (*[maxLanes / 8]uint8)(unsafe.Pointer(&a.active))
		for i := a.lo >> 3; i < (a.hi+7)>>3; i++ {
			a.flagRoom[i] = asBools[eights[i]]
		}
		a.flagged = true
	}
	return unsafe.Add(unsafe.Pointer(&a.flagRoom), a.lo)
}

// asBools has each byte's bits as eight bools.
var asBools = func() (table [256]uint64) {
	for b := range table {
		for bit := range 8 {
			table[b] |= uint64(b>>bit&1) << (8 * bit)
		}
	}
	return table
}()

// where finds the active lanes in which a dense Bool is as wanted, and counts them.
func (s *strip) where(found *mask, cond *value, wanted bool) (count int) {
	bools := cond.own // which has whole words of lanes
	if cond.borrowed {
		bools = s.spares[0]
		s.spread(cond, unsafe.Add(bools, s.lo), s.lo, s.hi)
	}
	from, to, flip := s.lo>>6, (s.hi+63)>>6, uint64(0)
	if !wanted {
		flip = ^flip
	}
	sift.Pack(found[from:to], elements[byte](bools, 64*to)[64*from:])
	for i := from; i < to; i++ {
		found[i] = (found[i] ^ flip) & s.active[i]
		count += bits.OnesCount64(found[i])
	}
	return count
}
