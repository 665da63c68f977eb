package launch

import (
	"cmp"
	"slices"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

type (
	span    = gokernel.Span
	lattice = gokernel.Lattice
)

// spans is a set of elements, by their numbers in row-major order. Its spans rise, and neither meet nor are empty.
type spans []span

// set is some elements of an array.
type set[S any] interface {
	spans | boxes
	With(others []S) S
	size() int
}

func union[S set[S]](sets ...S) S { return S(nil).With(sets) }

// With returns the union with other sets.
func (s spans) With(others []spans) spans {
	all := append(slices.Concat(others...), s...)
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.Start, b.Start) })
	merged := all[:0]
	for _, s := range all {
		if last := len(merged) - 1; last >= 0 && s.Start <= merged[last].Stop {
			merged[last].Stop = max(merged[last].Stop, s.Stop)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// overlap reports whether two of the sets share an element.
func overlap[S set[S]](sets ...S) bool {
	total := 0
	for _, s := range sets {
		total += s.size()
	}
	return union(sets...).size() < total
}

func (s spans) size() (n int) {
	for _, part := range s {
		n += part.Len()
	}
	return n
}

func (s spans) hull() span {
	if len(s) == 0 {
		return span{}
	}
	return span{Start: s[0].Start, Stop: s[len(s)-1].Stop}
}

// outside counts the elements that a span lacks.
func (s spans) outside(own span) (n int) {
	for _, part := range s {
		n += part.Len() - span{Start: max(part.Start, own.Start), Stop: min(part.Stop, own.Stop)}.Len()
	}
	return n
}

func (s spans) shifted(by int) spans {
	moved := slices.Clone(s)
	for i := range moved {
		moved[i].Start, moved[i].Stop = moved[i].Start+by, moved[i].Stop+by
	}
	return moved
}

// regions returns the set as regions of a shape.
func (s spans) regions(shape []int) (regions []plan.Region) {
	whole := plan.Whole(shape)
	for _, part := range s {
		for _, slab := range whole.Slabs(part.Start, part.Stop, part.Len()) {
			regions = append(regions, slab)
		}
	}
	return regions
}

// latticeOf returns the row-major numbers, in a shape, of the elements of a region.
func latticeOf(region plan.Region, shape []int) lattice {
	l, stride := lattice{Axes: make([]gokernel.Stride, len(region))}, 1
	for axis, along := range slices.Backward(region) {
		l.Origin, l.Axes[axis] = l.Origin+along.Start*stride, gokernel.Stride{Step: along.Step * stride, Count: along.Count}
		stride *= shape[axis]
	}
	return l
}
