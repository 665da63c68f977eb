package prove

import "github.com/xrepl-go/xrepl/internal/gokernel"

// maxSpans bounds each list of a footprint, and the pieces into which one access is split.
const maxSpans = 16

// Use is what an access does to an element.
type Use uint8

// The uses.
const (
	Reads Use = iota
	Writes
	Adds
	uses
)

// touch is some of the elements that an access reaches.
type touch struct {
	access    *step
	elements  interval
	irregular bool

	lattices []gokernel.Lattice // for Sweeps
	course   *Course            // for Courses
}

func (a *analysis) touch(s *step) {
	index := a.evaluate(s.expr)
	a.noteTurns()
	array := interval{0, int64(a.launch.Lens[s.element.Memory.ID]) - 1}
	if t := (touch{access: s, elements: array, irregular: a.irregular(&index)}); a.record != nil {
		a.record(index, t)
	} else {
		a.cover(a.known, index, t, maxSpans)
	}
}

// cover records the values of an index that lie within t's elements, in at most some number of pieces.
func (a *analysis) cover(k *knowledge, index form, t touch, pieces int) {
	if t.elements = t.elements.meet(a.bounds(k, index)); t.elements.empty() {
		return
	}
	s, parts := a.splitter(k, &index, pieces)
	if parts == nil {
		a.touches = append(a.touches, t)
	}
	for _, part := range parts {
		if narrower := k.clone(); a.narrow(narrower, s, part, maxEchoes) {
			a.cover(narrower, index, t, pieces/len(parts))
		}
	}
}

// splitter returns a symbol whose values, taken in a few parts, leave gaps between those of an index.
func (a *analysis) splitter(k *knowledge, index *form, pieces int) (symbolID, []interval) {
	at, widest := -1, int64(1)
	for i := range index.n {
		s, step := index.sym[i], int64(1)
		values, parts := a.rangeOf(k, s), a.parts(k, s)
		for j := 1; j < len(parts); j++ {
			step = max(step, gap(parts[j-1], parts[j]))
		}
		few := len(parts) > 1 && len(parts) <= pieces || len(parts) <= 1 && values.width() > 0 && values.width() < int64(pieces)
		if step = multiply(step, abs(index.coef[i])); few && step > widest {
			at, widest = i, step
		}
	}
	if at < 0 || a.hasty() || a.bounds(k, index.without(at)).width() >= widest-1 {
		return 0, nil
	}
	s := index.sym[at]
	parts := a.parts(k, s)
	if values := a.rangeOf(k, s); len(parts) <= 1 {
		parts = make([]interval, values.width()+1)
		for i := range parts {
			parts[i] = point(values.lo + int64(i))
		}
	}
	return s, parts
}

// parts returns those of a symbol's that are still possible.
func (a *analysis) parts(k *knowledge, s symbolID) (parts []interval) {
	for _, part := range a.symbols[s].parts {
		if part = part.meet(a.rangeOf(k, s)); !part.empty() {
			parts = append(parts, part)
		}
	}
	return parts
}

func (a *analysis) footprints() []Footprint {
	arrays := make([]Footprint, len(a.launch.Lens))
	lists := make([][uses][]interval, len(arrays))
	for _, t := range a.touches {
		id := t.access.element.Memory.ID
		lists[id][t.access.use] = append(lists[id][t.access.use], t.elements)
		if t.irregular && arrays[id].Irregular == nil {
			arrays[id].Irregular = t.access.element
		}
	}
	for id, list := range lists {
		arrays[id].Reads, arrays[id].Writes, arrays[id].Adds = spans(list[Reads]), spans(list[Writes]), spans(list[Adds])
	}
	return arrays
}

func spans(list []interval) (result []gokernel.Span) {
	for _, elements := range unite(list, maxSpans) {
		result = append(result, gokernel.Span{Start: int(elements.lo), Stop: int(elements.hi) + 1})
	}
	return result
}
