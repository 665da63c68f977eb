package lanes

import (
	"cmp"
	"slices"
	"sort"

	"github.com/xrepl-go/xrepl/internal/gokernel"
)

// rampRules has the ops on Int64s that need not visit each lane of a ramp.
var rampRules = map[*gokernel.Op]func(s *strip, d, x, y *value) bool{
	// These hold even where the ramp wraps round.
	gokernel.Add: func(_ *strip, d, x, y *value) bool { d.setRamp(x.int()+y.int(), x.step+y.step); return true },
	gokernel.Sub: func(_ *strip, d, x, y *value) bool { d.setRamp(x.int()-y.int(), x.step-y.step); return true },
	gokernel.Neg: func(_ *strip, d, x, _ *value) bool { d.setRamp(-x.int(), -x.step); return true },
	gokernel.Shl: func(_ *strip, d, x, y *value) bool { d.setRamp(x.int()<<y.bits[0], x.step<<y.bits[0]); return true },
	gokernel.Mul: func(_ *strip, d, x, y *value) bool {
		d.setRamp(x.int()*y.int(), x.step*y.int()+x.int()*y.step)
		return x.shape == same || y.shape == same
	},

	gokernel.Lt: ordering(func(sign int) bool { return sign < 0 }),
	gokernel.Le: ordering(func(sign int) bool { return sign <= 0 }),
	gokernel.Gt: ordering(func(sign int) bool { return sign > 0 }),
	gokernel.Ge: ordering(func(sign int) bool { return sign >= 0 }),
	gokernel.Eq: equality(true), gokernel.Ne: equality(false),
	gokernel.Min: extremum(-1), gokernel.Max: extremum(1),
	gokernel.Below: func(s *strip, d, x, y *value) bool {
		xs, ok := s.ends(x)
		d.setBool(true)
		return ok && y.shape == same && uint64(xs[0]) < y.bits[0] && uint64(xs[1]) < y.bits[0] && y.int() >= 0
	},

	gokernel.Shr: func(s *strip, d, x, y *value) bool {
		xs, ok := s.ends(x)
		d.setRamp(xs[0]>>y.bits[0], 0)
		return ok && xs[1]>>y.bits[0] == d.int()
	},
	gokernel.Div: func(s *strip, d, x, y *value) bool {
		if xs, ok := s.ends(x); ok && y.shape == same && y.int() > 0 && x.step%y.int() == 0 && min(xs[0], xs[1]) >= 0 {
			d.setRamp((x.int()-xs[0]%y.int())/y.int(), x.step/y.int()) // all lanes have one remainder
			return true
		}
		q, ok := s.quotient(x, y)
		d.setRamp(q, 0)
		return ok
	},
	gokernel.Rem: func(s *strip, d, x, y *value) bool {
		q, ok := s.quotient(x, y)
		d.setRamp(x.int()-q*y.int(), x.step)
		return ok
	},
}

func (v *value) setBool(holds bool) {
	if v.setSame([2]uint64{}); holds {
		v.bits[0] = 1
	}
}

// ends returns a value in two threads between which all active ones lie, and whether it is sure not to wrap round.
func (s *strip) ends(v *value) (values [2]int, ok bool) {
	first, last := s.lo, s.hi-1
	if s.moved.Len() > 0 {
		first, last = 0, s.width-1
	}
	within := func(n, limit int) bool { return -limit < n && n < limit }
	return [2]int{v.int() + first*v.step, v.int() + last*v.step}, v.step == 0 || within(v.int(), 1<<62) && within(v.step, 1<<50)
}

// signs compares two values at both ends.
func (s *strip) signs(x, y *value) (first, last int, ok bool) {
	xs, xOK := s.ends(x)
	ys, yOK := s.ends(y)
	return cmp.Compare(xs[0], ys[0]), cmp.Compare(xs[1], ys[1]), xOK && yOK
}

// ordering compares two lines, which cross once at most.
func ordering(holds func(sign int) bool) func(s *strip, d, x, y *value) bool {
	table := [3]bool{holds(-1), holds(0), holds(1)}
	return func(s *strip, d, x, y *value) bool {
		first, last, ok := s.signs(x, y)
		before, after := table[1+first], table[1+last]
		if d.setBool(before); !ok || before == after || s.moved.Len() > 0 {
			return ok && before == after
		}
		turn := s.lo + sort.Search(s.hi-s.lo, func(i int) bool {
			return table[1+cmp.Compare(x.int()+(s.lo+i)*x.step, y.int()+(s.lo+i)*y.step)] == after
		})
		bools := elements[bool](d.own, s.hi)
		copy(bools[s.lo:turn], constantBools[bit(before)])
		copy(bools[turn:], constantBools[bit(after)])
		d.becomeDense()
		return true
	}
}

var constantBools = [2][]bool{make([]bool, maxLanes), slices.Repeat([]bool{true}, maxLanes)}

func equality(equal bool) func(s *strip, d, x, y *value) bool {
	return func(s *strip, d, x, y *value) bool {
		first, last, ok := s.signs(x, y)
		d.setBool(first == 0 == equal)
		return ok && first == last
	}
}

func extremum(sign int) func(s *strip, d, x, y *value) bool {
	return func(s *strip, d, x, y *value) bool {
		first, last, ok := s.signs(x, y)
		if first == -sign || last == -sign {
			x = y
		}
		d.setRamp(x.int(), x.step)
		return ok && first*last >= 0
	}
}

// quotient returns x/y if that is the same in all lanes, as an index's row often is.
func (s *strip) quotient(x, y *value) (int, bool) {
	xs, ok := s.ends(x)
	if !ok || y.shape != same || y.int() == 0 {
		return 0, false
	}
	q := xs[0] / y.int()
	return q, xs[1]/y.int() == q
}
