package launch

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// maxCuts bounds the work on one lattice. One that needs more does not follow the digits, as a diagonal does not, and is given up.
const maxCuts = 512

// A sweep is a lattice of elements, with the team that touches each. element and team are those of its first point.
type sweep struct {
	element, team int
	legs          []leg
}

// A leg is an axis of a sweep: count points, so many elements and so many teams apart. Its step in elements is positive.
type leg struct{ count, elements, teams int }

// sweepOf returns a lattice with no negative step as a sweep without teams.
func sweepOf(l lattice) sweep {
	s := sweep{element: l.Origin}
	for _, axis := range l.Axes {
		s.legs = append(s.legs, leg{axis.Count, axis.Step, 0})
	}
	return s
}

// part returns the sweep with only groups·group points of leg i, from first on. That leg becomes two: the groups, and the points in one.
func (s sweep) part(i, first, groups, group int) sweep {
	l := s.legs[i]
	legs := slices.Replace(slices.Clone(s.legs), i, i+1, leg{groups, l.elements * group, l.teams * group}, leg{group, l.elements, l.teams})
	return sweep{s.element + first*l.elements, s.team + first*l.teams, legs}
}

// cell is a part of a sweep in which each leg moves one digit.
type cell struct {
	box  plan.Region // a range for each digit
	team int         // of its first element
	pace []int       // by digit: the teams from one value in the box to the next
}

// teams returns those whose elements lie in a part of the box.
func (c cell) teams(part plan.Region) lattice {
	l := lattice{Origin: c.team}
	for n, along := range part {
		own := c.box[n]
		l.Origin += own.Steps(along.Start-own.Start) * c.pace[n]
		l.Axes = append(l.Axes, gokernel.Stride{Step: own.Steps(along.Step) * c.pace[n], Count: along.Count})
	}
	return l
}

// cut splits a sweep where a digit carries. A digit is the quotient, by its step, of what the earlier ones leave; the last step is 1.
// It fails if there would be too many cells.
func cut(s sweep, steps []int) (cells []cell, ok bool) {
	c := cutter{steps: steps}
	c.cut(s, cell{})
	return c.cells, c.work <= maxCuts
}

// cutter collects the cells of one sweep.
type cutter struct {
	steps []int
	cells []cell
	work  int
}

// cut finds the next digit of a sweep. so has the earlier digits, and s is what they have left over.
// Legs whose steps are multiples of the digit's move that digit, and the others must together stay short of the next multiple.
// If they do not, or if several legs move the digit, the sweep is split and each part is tried again.
func (c *cutter) cut(s sweep, so cell) {
	if c.work++; c.work > maxCuts || slices.ContainsFunc(s.legs, func(l leg) bool { return l.count == 0 }) {
		return
	}
	if len(so.box) == len(c.steps) {
		c.cells = append(c.cells, cell{so.box, s.team, so.pace})
		return
	}
	step := c.steps[len(so.box)]
	rest := sweep{element: (s.element%step + step) % step, team: s.team}
	room, own, shortest, widest := step-1-rest.element, []leg(nil), -1, -1
	for i, l := range s.legs {
		switch {
		case l.count == 1:
		case l.elements%step == 0:
			own = append(own, l)
			if shortest < 0 || l.count < s.legs[shortest].count {
				shortest = i
			}
		default:
			rest.legs, room = append(rest.legs, l), room-l.elements*(l.count-1)
			if widest < 0 || l.elements > s.legs[widest].elements {
				widest = i
			}
		}
	}
	switch {
	case room < 0:
		c.carry(s, so, widest, room)
	case len(own) > 1:
		c.split(s, so, shortest, 1, 1)
	default:
		l := leg{count: 1}
		if len(own) == 1 {
			l = own[0]
		}
		along := plan.Strided((s.element-rest.element)/step, l.elements/step, l.count)
		c.cut(rest, cell{box: append(slices.Clip(so.box), along), pace: append(slices.Clip(so.pace), l.teams)})
	}
}

// carry splits leg i, which takes the sweep beyond a multiple of the digit's step: by -room elements too far.
// A long leg is split into laps, after each of which it has moved by a whole multiple. A short one is split where it first carries.
func (c *cutter) carry(s sweep, so cell, i, room int) {
	l, step := s.legs[i], c.steps[len(so.box)]
	if lap := step / intmath.GCD(step, l.elements); l.count >= 2*lap {
		c.split(s, so, i, l.count/lap, lap)
	} else {
		c.split(s, so, i, 1, max(room+l.elements*(l.count-1), 0)/l.elements+1)
	}
}

// split cuts the first groups·group points of leg i, and then the rest.
func (c *cutter) split(s sweep, so cell, i, groups, group int) {
	c.cut(s.part(i, 0, groups, group), so)
	c.cut(s.part(i, groups*group, 1, s.legs[i].count-groups*group), so)
}
