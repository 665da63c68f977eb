package lanes

import (
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/cpu/vector"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// operation is the ways to compute an op or a conversion for one dtype. one and many are always set, and the others are
// shortcuts that may be nil.
type operation struct {
	one     kernel.Loop              // for a single element
	onWords func(x, y uint64) uint64 // the same as one, on the bits
	// onRamps is tried where no argument is dense. It reports whether it has set the result.
	onRamps func(s *strip, d, x, y *value) bool

	many   kernel.Loop  // for an element in each lane
	vector *vector.Loop // the same as many
	// excess is the most lanes past the last that vector may do as well, to fill a vector. They lie within a line.
	excess int
	// bySame is many for a y that is one element for all. It takes over where vector declines.
	bySame kernel.Loop
	cost   int // of an element, where an addition costs 1
}

const (
	tightCost = 4
	// From this cost on, an operation is a call, whose time may depend on its arguments without bound.
	callCost = 100
)

func (s *strip) apply(st *step) {
	d, x, y := &s.values[st.dst], &s.values[st.args[0]], &s.values[st.args[1]]
	if x.shape|y.shape == same && st.onWords != nil {
		d.bits[0] = st.onWords(x.bits[0], y.bits[0])
		d.becomeSame()
		return
	}
	switch z, n := &s.values[st.args[2]], s.hi-s.lo; {
	case x.shape|y.shape|z.shape == same:
		st.one(1, d.scalar(), x.scalar(), y.scalar(), z.scalar())
		d.becomeSame()
		return
	case x.shape|y.shape == ramp && st.onRamps != nil && st.onRamps(s, d, x, y):
		return
	case st.bySame != nil && y.shape == same:
		s.prepare(x)
		s.prepare(y)
		if lane := s.lo + st.vector.Begin(n, d.room(s.lo), x.at(s.lo), y.at(s.lo)); lane < s.hi {
			st.bySame(s.hi-lane, d.room(lane), x.at(lane), y.scalar(), nil)
		}
	case st.vector != nil:
		s.prepare(x)
		s.prepare(y)
		if s.prepare(z); !x.borrowed && !y.borrowed && !z.borrowed {
			n = (n + st.excess) &^ st.excess
		}
		st.vector.Run(n, d.room(s.lo), x.at(s.lo), y.at(s.lo), z.at(s.lo))
	case st.cost >= callCost && s.ragged():
		s.applyToActive(st)
	default:
		st.many(n, d.room(s.lo), s.lanes(x), s.lanes(y), s.lanes(z))
	}
	d.becomeDense()
}

func (s *strip) applyToActive(st *step) {
	var packed [3]unsafe.Pointer
	for i, slot := range st.args[:st.arity] {
		v := &s.values[slot]
		packed[i] = s.spares[1+i]
		movers[v.size].pack(packed[i], s.lanes(v), s.list())
	}
	d := &s.values[st.dst]
	st.many(s.count, s.spares[0], packed[0], packed[1], packed[2])
	movers[d.size].unpack(d.room(s.lo), s.spares[0], s.list())
}
