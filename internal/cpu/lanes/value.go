package lanes

import (
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/cpu/vector"
)

// shape says how a value is held. The bitwise or of the operands' shapes is the most general among them.
type shape uint8

const (
	same  shape = 0 // in all lanes
	ramp  shape = 1 // an Int64 that grows by a step from each thread to the next
	dense shape = 3 // an element for each lane
)

// value is what a slot holds. It is right in the active lanes, and a variable's also in the waiting lanes that need it.
type value struct {
	shape    shape
	borrowed bool      // it is dense, and does not lie in its own room
	size     int       // of an element
	bits     [2]uint64 // the same one, or the ramp's in the strip's first thread
	step     int       // zero unless it is a ramp
	// The elements of the lanes from lo up to hi lie at data, if they are not too few. A value that is not dense has been
	// written out there, and a dense one may lie in an array.
	data   unsafe.Pointer
	lo, hi int
	own    unsafe.Pointer // room for all lanes
}

func (v *value) scalar() unsafe.Pointer { return unsafe.Pointer(&v.bits) }

func (v *value) int() int { return int(v.bits[0]) }

func (v *value) at(lane int) unsafe.Pointer { return unsafe.Add(v.data, (lane-v.lo)*v.size) }

func (v *value) room(lane int) unsafe.Pointer { return unsafe.Add(v.own, lane*v.size) }

// becomeSame makes the bits the value of all lanes.
func (v *value) becomeSame() { v.shape, v.borrowed, v.step, v.hi = same, false, 0, 0 }

func (v *value) setSame(bits [2]uint64) {
	v.bits = bits
	v.becomeSame()
}

func (v *value) setRamp(first, step int) {
	if v.shape, v.borrowed, v.bits[0], v.step, v.hi = ramp, false, uint64(first), step, 0; step == 0 {
		v.shape = same
	}
}

// becomeDense makes the elements in its own room the value.
func (v *value) becomeDense() {
	v.shape, v.borrowed, v.data, v.lo, v.hi = dense, false, v.own, 0, maxLanes
}

// borrow makes some elements the values of the lanes from lo on.
func (v *value) borrow(data unsafe.Pointer, lo int) {
	v.shape, v.borrowed, v.data, v.lo, v.hi = dense, true, data, lo, maxLanes
}

// lanes returns a value's elements from the first active lane to the last.
func (s *strip) lanes(v *value) unsafe.Pointer {
	s.prepare(v)
	return v.at(s.lo)
}

// prepare makes sure that a value has elements for the active lanes.
func (s *strip) prepare(v *value) {
	if s.hi > v.hi || s.lo < v.lo {
		s.writeOut(v)
	}
}

func (s *strip) writeOut(v *value) {
	s.spread(v, v.room(s.lo), s.lo, s.hi)
	v.data, v.lo, v.hi = v.room(s.lo), s.lo, s.hi
}

// spread writes out some lanes of a value of any shape.
func (s *strip) spread(v *value, dst unsafe.Pointer, lo, hi int) {
	switch n := hi - lo; {
	case v.shape == dense:
		copy(elements[byte](dst, n*v.size), elements[byte](v.at(lo), n*v.size))
	case v.shape == same:
		movers[v.size].fill(dst, v.scalar(), n)
	case s.moved.Len() == 0:
		vector.Count(elements[int](dst, n), v.int()+lo*v.step, v.step)
	default:
		out, first, step := elements[int](dst, n), v.int(), v.step
		for i, t := range s.threads[lo:hi] {
			out[i] = first + int(t)*step
		}
	}
}

// settle makes a variable dense in its own room, in all lanes.
func (s *strip) settle(v *value) {
	if v.shape != dense || v.borrowed {
		s.spread(v, v.own, 0, s.width)
		v.becomeDense()
	}
}

// assign sets the active lanes of v, and may spoil the rest.
func (s *strip) assign(v, x *value) {
	if x.shape == dense {
		s.spread(x, v.room(s.lo), s.lo, s.hi)
		v.becomeDense()
	} else if x.shape == ramp || !v.equals(x) { // what a ramp has written out may be for lanes that have moved
		v.shape, v.borrowed, v.bits, v.step, v.hi = x.shape, false, x.bits, x.step, 0
	}
}

func (v *value) equals(x *value) bool {
	return v.shape != dense && v.shape == x.shape && v.bits == x.bits && v.step == x.step
}

func (s *strip) copy(st *step) { s.assign(&s.values[st.dst], &s.values[st.args[0]]) }

// commit gives a variable its value at the end of a block, and keeps the old one in waiting lanes that need it.
func (s *strip) commit(st *step) {
	v, x := &s.values[st.dst], &s.values[st.args[0]]
	switch {
	case !s.awaited(st.dst):
		if st.borrows && x.shape == dense && !x.borrowed {
			v.own, x.own = x.own, v.own
			v.becomeDense()
		} else {
			s.assign(v, x)
		}
	case v.equals(x):
	case s.ragged():
		s.settle(v)
		movers[v.size].choose.Run(s.hi-s.lo, v.at(s.lo), s.flags(), s.lanes(x), v.at(s.lo))
	default:
		s.settle(v)
		s.spread(x, v.at(s.lo), s.lo, s.hi)
	}
}

func (s *strip) choose(st *step) {
	d, cond, x, y := &s.values[st.dst], &s.values[st.args[0]], &s.values[st.args[1]], &s.values[st.args[2]]
	switch {
	case cond.shape != same:
		movers[d.size].choose.Run(s.hi-s.lo, d.room(s.lo), cond.at(s.lo), s.lanes(x), s.lanes(y))
		d.becomeDense()
	case cond.bits[0] != 0:
		s.assign(d, x)
	default:
		s.assign(d, y)
	}
}

func elements[T any](p unsafe.Pointer, n int) []T { return unsafe.Slice((*T)(p), n) }
