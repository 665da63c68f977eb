package prove

import (
	"cmp"
	"slices"

	"github.com/xrepl-go/xrepl/internal/gokernel"
)

// Course says about where in its array an access of each team lies. Unlike all else here it is a guess, and only serves to place teams.
type Course struct {
	Array int
	Use   Use
	// The element is Origin plus each digit of the team's number times its gain. The digits' steps fall to 1, and each divides the one before.
	Origin       int
	Steps, Gains []int
}

// Courses returns those of the accesses that move evenly with the team, or with its quotients and remainders.
func Courses(l *gokernel.Launch) (courses []Course) {
	a := newAnalysis(l, gokernel.Span{Stop: l.Grid.League})
	a.record = func(index form, t touch) {
		if t.course = a.course(index); t.course != nil && !t.irregular && !t.elements.meet(a.bounds(a.known, index)).empty() {
			t.course.Array, t.course.Use = t.access.element.Memory.ID, t.access.use
			a.touches = append(a.touches, t)
		}
	}
	a.run(a.outline.body)
	for _, t := range a.touches {
		courses = append(courses, *t.course)
	}
	return courses
}

// course takes each symbol that is no quotient of the team at the middle of its range.
func (a *analysis) course(index form) *Course {
	type quotient struct{ divisor, coef int64 }
	quotients, origin, reach := []quotient{{divisor: 1}}, index.c, abs(index.c)
	for i, s := range index.sym[:index.n] {
		values := a.rangeOf(a.known, s)
		switch o := a.symbols[s].quotient; {
		case s.form() == a.team:
			quotients[0].coef, values = index.coef[i], a.symbols[s].values
		case o != nil && o.of == a.team:
			quotients, values = append(quotients, quotient{o.divisor, index.coef[i]}), a.symbols[s].values
		default:
			origin += index.coef[i] * (values.lo + values.width()/2)
		}
		reach = addUp(reach, values.times(index.coef[i]).magnitude())
	}
	if reach > farthest {
		return nil
	}
	slices.SortFunc(quotients, func(p, q quotient) int { return cmp.Compare(p.divisor, q.divisor) })
	c, step, gain := &Course{Origin: int(origin)}, int64(1), int64(0)
	for _, q := range quotients {
		if q.divisor%step != 0 {
			return nil
		}
		step, gain = q.divisor, gain*(q.divisor/step)+q.coef
		c.Steps, c.Gains = slices.Insert(c.Steps, 0, int(step)), slices.Insert(c.Gains, 0, int(gain))
	}
	return c
}
