package gokernel

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// MaxPacking is the most scalars that Packed may add. With them, the largest kernel's arguments still fit the 4 KiB that CUDA passes.
const MaxPacking = 256

// Packing says where the elements of an array lie in a buffer that has only some.
type Packing struct {
	Offset int // is added to an index, which is then split into digits
	Origin int // the place of the element whose digits are their Starts
	Digits []Digit
}

// Digit is the quotient by Step of what the earlier digits leave of an index. The last one's Step is 1.
type Digit struct {
	Step, Radix int
	// Start is the value that comes first in the buffer. Those below it follow Radix-1; the first digit has none below.
	Start int
	Pitch int // in the buffer, from one value to the next
}

// Place returns where an element lies.
func (p Packing) Place(index int) int {
	place, rest := p.Origin, index+p.Offset
	for _, d := range p.Digits {
		place, rest = place+(rest/d.Step-d.Start+d.Radix)%d.Radix*d.Pitch, rest%d.Step
	}
	return place
}

// Packed returns a launch in which team n stands for the n-th of a lattice, and finds each array by a packing.
// All else that a thread sees is as in l, and so are its checks. The kernel depends only on the numbers of digits and on depth,
// which is at least 1 and the number of the lattice's axes.
func (l Launch) Packed(teams Lattice, depth int, arrays []Packing) Launch {
	digits := make([]int, len(arrays))
	for i, p := range arrays {
		digits[i] = len(p.Digits)
	}
	l.Kernel, l.Scalars = l.Kernel.packed(depth, digits), slices.Clip(l.Scalars)
	add := func(numbers ...int) {
		for _, n := range numbers {
			l.Scalars = append(l.Scalars, kernel.Int(int64(n)))
		}
	}
	add(teams.Origin)
	inner, reach := 1, 0
	for _, axis := range slices.Backward(teams.Axes) {
		add(inner, axis.Step-reach)
		inner, reach = inner*axis.Count, axis.Step*axis.Count
	}
	for range depth - len(teams.Axes) {
		add(MaxThreads, 0)
	}
	for _, p := range arrays {
		origin := p.Origin
		for _, d := range p.Digits {
			origin -= d.Start * d.Pitch
			add(d.Step, d.Start, d.Pitch, d.Radix*d.Pitch)
		}
		add(p.Offset, origin)
	}
	return l
}

// PackingScalars returns how many scalars Packed adds, given the digits of all the arrays.
func PackingScalars(depth, arrays, digits int) int { return 1 + 2*depth + 2*arrays + 4*digits }
