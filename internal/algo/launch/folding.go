package launch

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// boxes is a set of elements, by their digits in a folding.
type boxes plan.Set

// With returns the union with other sets.
func (b boxes) With(others []boxes) boxes {
	for _, box := range slices.Concat(others...) {
		b = boxes(plan.Set(b).Union(box))
	}
	return b
}

func (b boxes) size() int { return plan.Set(b).Size() }

func (b boxes) meet(other boxes) (common boxes) {
	for _, box := range other {
		common = append(common, plan.Set(b).Intersect(box)...)
	}
	return common
}

// folding gives each element of an array digits, in which a device's blocks are a few boxes, however many they are.
// An axis is one digit, or two if it is dealt in turn: the round, and the place in it.
type folding struct {
	shape          []int
	rounds         []round // by axis
	steps, radices []int   // by digit
}

// round says how an axis is dealt. Its length is zero if it is not.
type round struct {
	length  int
	strided bool // each block takes one place of every round; otherwise each lies within a round or two
}

func foldingOf(shape []int, rounds []round) *folding {
	f := &folding{shape: shape, rounds: rounds}
	for axis, stride := range plan.RowMajor(shape) {
		length, stride := max(shape[axis], 1), max(stride, 1)
		if r := rounds[axis].length; r > 0 {
			f.steps, f.radices, length = append(f.steps, stride*r), append(f.radices, intmath.CeilDiv(length, r)), r
		}
		f.steps, f.radices = append(f.steps, stride), append(f.radices, length)
	}
	return f
}

// rounds guesses how each axis is dealt. A wrong guess costs traffic and never a value, but none may make more regions than there are blocks.
func (l layout) rounds() []round {
	rounds, latest := make([]round, len(l.shape)), map[int]plan.Region{}
	for _, home := range l.homes {
		for axis, along := range home.Region {
			if before, again := latest[home.Device]; along.Step > 1 && along.Step <= len(l.homes) {
				rounds[axis] = round{max(along.Step, rounds[axis].length), true}
			} else if again && rounds[axis].length == 0 {
				length := max(along.Start-before[axis].Start, along.Last()-before[axis].Last()) // a view may have cut either short
				if length > along.Count && l.shape[axis]/length <= len(l.homes) {
					rounds[axis].length = length
				}
			}
		}
		latest[home.Device] = home.Region
	}
	return rounds
}

// cells cuts a sweep. A first digit counts whole arrays, so it is zero for the elements that exist.
func (f *folding) cells(s sweep) ([]cell, bool) {
	return cut(s, append([]int{plan.Size(f.shape)}, f.steps...))
}

// boxes returns the elements of a lattice as boxes, or false if those would be too many. They never are for a span.
func (f *folding) boxes(l lattice) (all boxes, ok bool) {
	cells, ok := f.cells(sweepOf(l))
	for i := 0; ok && i < len(cells); i++ {
		if box := cells[i].box; box[0].Has(0) {
			all = boxes(plan.Set(all).Union(box[1:]))
		}
	}
	return all, ok
}

// regions returns a set by the array's axes. In each region the digits move evenly.
func (f *folding) regions(b boxes) (all []plan.Region) {
	for _, box := range b {
		regions := []plan.Region{{}}
		for _, r := range f.rounds {
			var ranges []plan.Range
			ranges, box = r.ranges(box)
			longer := make([]plan.Region, 0, len(regions)*len(ranges))
			for _, region := range regions {
				for _, along := range ranges {
					longer = append(longer, append(slices.Clip(region), along))
				}
			}
			regions = longer
		}
		all = append(all, regions...)
	}
	return all
}

// ranges takes the digits of an axis from the front of a box. The ranges run as the blocks do, so that each meets few.
func (r round) ranges(box plan.Region) (ranges []plan.Range, rest plan.Region) {
	if r.length == 0 {
		return box[:1], box[1:]
	}
	turns, places := box[0], box[1]
	if r.strided && turns.Count > 1 || places.Count == 1 {
		for i := range places.Count {
			ranges = append(ranges, plan.Strided(turns.Start*r.length+places.At(i), turns.Step*r.length, turns.Count))
		}
		return ranges, box[2:]
	}
	for i := range turns.Count {
		ranges = append(ranges, plan.Strided(turns.At(i)*r.length+places.Start, places.Step, places.Count))
	}
	return ranges, box[2:]
}
