package prove

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/gokernel"
)

// Sweep is some of the elements that an access reaches. They lie within its array, and in each of its lattices.
type Sweep struct {
	Array     int
	Use       Use
	Lattices  []gokernel.Lattice // sorted; the first is a span
	Irregular *gokernel.Element  // see Footprint.Irregular
}

// Sweeps is Analyze for teams that are no run. The report has no Arrays, since spans would miss the gaps between the elements.
func Sweeps(l *gokernel.Launch, teams gokernel.Lattice) (Report, []Sweep) {
	a := newAnalysis(l, gokernel.Span{Start: teams.Origin, Stop: teams.Origin + 1})
	for _, axis := range teams.Axes {
		a.team = a.team.plus(int64(axis.Step), a.value(symbol{values: interval{0, int64(axis.Count) - 1}}))
	}
	a.record = func(index form, t touch) { a.sweep(a.known, index, t, maxSpans) }
	steps := a.run(a.outline.body)
	sweeps := make([]Sweep, len(a.touches))
	for i, t := range a.touches {
		all := gokernel.Span{Start: int(t.elements.lo), Stop: int(t.elements.hi) + 1}.Lattice().Sorted()
		sweeps[i] = Sweep{Array: t.access.element.Memory.ID, Use: t.access.use, Lattices: append([]gokernel.Lattice{all}, t.lattices...)}
		if t.irregular {
			sweeps[i].Irregular = t.access.element
		}
	}
	return Report{Safe: !a.unsafe, Steps: steps}, sweeps
}

// sweep is cover with lattices.
func (a *analysis) sweep(k *knowledge, index form, t touch, pieces int) {
	if t.elements = t.elements.meet(a.bounds(k, index)); t.elements.empty() {
		return
	}
	for _, s := range index.sym[:index.n] {
		if cases := a.cases(k, s); len(cases) > 1 && len(cases) <= pieces && !a.hasty() {
			for _, part := range cases {
				if narrower := k.clone(); a.narrow(narrower, s, part, maxEchoes) {
					a.sweep(narrower, index, t, pieces/len(cases))
				}
			}
			return
		}
	}
	t.lattices = a.lattices(k, index)
	a.touches = append(a.touches, t)
}

// cases returns the parts of a symbol that jumps, as the quotient in a periodic neighbour's index does.
func (a *analysis) cases(k *knowledge, s symbolID) (cases []interval) {
	values := a.rangeOf(k, s)
	if a.symbols[s].quotient == nil || values.width() >= fewQuotients {
		return a.parts(k, s)
	}
	for i := range values.width() + 1 {
		cases = append(cases, point(values.lo+i))
	}
	return cases
}

// term is a multiple of any number in an interval.
type term struct {
	coef   int64
	values interval
}

// terms is an index as a form plus some terms, which facts have taken out of it.
type terms struct {
	rest  form
	taken []term
}

// maxLattices bounds those of a sweep.
const maxLattices = 12

// lattices returns that of an index by the ranges of its symbols, and then others in which facts stand in for symbols, going on
// from the smallest. So x+dx keeps the guard on it, and the rank's quotient and remainder become the axes of a tile.
func (a *analysis) lattices(k *knowledge, index form) (found []gokernel.Lattice) {
	least := int64(inf)
	for next := []terms{{rest: index}}; len(next) > 0; {
		var best *terms
		for i, t := range next {
			l, size := a.lattice(k, t)
			if size < least || size < inf && len(found) < maxLattices {
				found = append(found, l)
			}
			if size < least {
				least, best = size, &next[i]
			}
		}
		if best == nil || a.hasty() {
			break
		}
		next = a.restated(k, *best)
	}
	return found
}

// restated returns each way to cancel a symbol by a multiple of a fact.
func (a *analysis) restated(k *knowledge, t terms) (ways []terms) {
	facts := slices.Clone(k.facts)
	for _, s := range t.rest.sym[:t.rest.n] {
		facts = append(facts, a.symbols[s].anchors...)
	}
	for _, f := range facts {
		tried := int64(0)
		for j := range f.form.n {
			if coef := t.rest.coefficient(f.form.sym[j]); coef != 0 && coef%f.form.coef[j] == 0 && coef/f.form.coef[j] != tried {
				tried = coef / f.form.coef[j]
				ways = append(ways, terms{t.rest.plus(-tried, *f.form), append(slices.Clip(t.taken), term{tried, f.in.meet(a.rough(k, f.form))})})
			}
		}
	}
	return ways
}

// farthest bounds each term of a lattice, so that no sum of them overflows.
const farthest = 1 << 54

// lattice returns the values of an index, and how many there are at most. That is inf if they cannot be written.
func (a *analysis) lattice(k *knowledge, index terms) (l gokernel.Lattice, size int64) {
	f, all := index.rest, slices.Clone(index.taken)
	if a.work++; f.isLost() || abs(f.c) > farthest {
		return l, inf
	}
	for i := range f.n {
		all = append(all, term{f.coef[i], a.rangeOf(k, f.sym[i])})
	}
	l.Origin = int(f.c)
	for _, t := range all {
		if t.values.empty() || t.values.times(t.coef).magnitude() > farthest {
			return l, inf
		}
		l.Origin += int(t.coef * t.values.lo)
		l.Axes = append(l.Axes, gokernel.Stride{Step: int(t.coef), Count: int(t.values.width()) + 1})
	}
	l, size = joined(l.Sorted()), 1
	for _, axis := range l.Axes {
		size = multiply(size, int64(axis.Count))
	}
	return l, size
}

// joined makes one axis of two, where the finer fills the steps of the coarser. It uses up a sorted lattice.
func joined(l gokernel.Lattice) gokernel.Lattice {
	for fine := len(l.Axes) - 1; fine > 0; fine-- {
		for coarse := fine - 1; coarse >= 0; coarse-- {
			if f, c := &l.Axes[fine], l.Axes[coarse]; c.Step%f.Step == 0 && c.Step/f.Step <= f.Count {
				f.Count += c.Step / f.Step * (c.Count - 1)
				l.Axes, fine = slices.Delete(l.Axes, coarse, coarse+1), fine-1
			}
		}
	}
	return l
}
