package gokernel

import (
	"cmp"
	"slices"
)

// Span is the numbers from Start up to Stop, without that.
type Span struct{ Start, Stop int }

// Len returns how many there are.
func (s Span) Len() int { return max(0, s.Stop-s.Start) }

// Lattice is the numbers that are Origin plus, for each axis, its Step times a number from 0 up to its Count.
type Lattice struct {
	Origin int
	Axes   []Stride
}

// Stride is an axis of a lattice.
type Stride struct{ Step, Count int }

// Lattice returns the numbers of a span that is not empty.
func (s Span) Lattice() Lattice { return Lattice{s.Start, []Stride{{1, s.Len()}}} }

// Size counts the numbers, each as often as it comes.
func (l Lattice) Size() int {
	size := 1
	for _, axis := range l.Axes {
		size *= axis.Count
	}
	return size
}

// At returns the n-th number, where the last axis is the fastest.
func (l Lattice) At(n int) int {
	number := l.Origin
	for _, axis := range slices.Backward(l.Axes) {
		number, n = number+n%axis.Count*axis.Step, n/axis.Count
	}
	return number
}

// Sorted returns the same numbers by axes whose steps are positive and fall, and that each have several.
func (l Lattice) Sorted() Lattice {
	sorted := Lattice{Origin: l.Origin}
	for _, axis := range l.Axes {
		if axis.Count > 1 && axis.Step != 0 {
			sorted.Origin += min(axis.Step, 0) * (axis.Count - 1)
			sorted.Axes = append(sorted.Axes, Stride{max(axis.Step, -axis.Step), axis.Count})
		}
	}
	slices.SortFunc(sorted.Axes, func(a, b Stride) int { return cmp.Compare(b.Step, a.Step) })
	return sorted
}
