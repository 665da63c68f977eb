package plan

import (
	"math/bits"
	"slices"
)

// Outside returns the elements of r that none of the regions has.
func (f *Finder) Outside(r Region) (rest Set) {
	var near []int
	for i := range f.Overlapping(r) {
		if f.regions[i].Contains(r) {
			return nil
		}
		near = append(near, i)
	}
	if len(near) > fanOut {
		return f.carve(nil, r, near)
	}
	rest = SetOf(r)
	for _, i := range near {
		rest = rest.Without(f.regions[i])
	}
	return rest
}

// carve appends the elements of r that lie in none of some regions, each of which overlaps it. As in
// quicksort, one of them cuts r into parts, and each part meets only its own share of the others.
func (f *Finder) carve(rest Set, r Region, near []int) Set {
	if len(near) == 0 {
		return append(rest, r)
	}
	for _, part := range r.Without(f.regions[pivot(near)]) {
		rest = f.carve(rest, part, f.among(near, part))
	}
	return rest
}

// Overlap is elements that the same blocks have.
type Overlap struct {
	Region Region
	Blocks []int // rising
}

// Overlaps cuts a region along the borders of the finder's regions.
func (f *Finder) Overlaps(r Region) []Overlap {
	if r.Empty() {
		return nil
	}
	return f.overlaps(nil, Overlap{Region: r}, slices.Collect(f.Overlapping(r)))
}

// overlaps appends the parts of o, given the regions beyond its own blocks that overlap it.
func (f *Finder) overlaps(found []Overlap, o Overlap, near []int) []Overlap {
	var partly []int
	o.Blocks = slices.Clone(o.Blocks)
	for _, i := range near {
		if f.regions[i].Contains(o.Region) {
			o.Blocks = append(o.Blocks, i)
		} else {
			partly = append(partly, i)
		}
	}
	if len(partly) == 0 {
		slices.Sort(o.Blocks)
		return append(found, o)
	}
	common, _ := o.Region.Intersect(f.regions[pivot(partly)])
	for _, part := range append(Set{common}, o.Region.Without(common)...) {
		found = f.overlaps(found, Overlap{part, o.Blocks}, f.among(partly, part))
	}
	return found
}

// among returns those of some regions that overlap r.
func (f *Finder) among(numbers []int, r Region) (near []int) {
	for _, i := range numbers {
		if f.regions[i].Overlaps(r) {
			near = append(near, i)
		}
	}
	return near
}

// pivot picks a number as if by chance. The middle one would be the worst where two sorted lists lie end to end.
func pivot(numbers []int) int {
	const goldenRatio = 0x9e3779b97f4a7c15 // its fraction, in units of 2^-64
	at, _ := bits.Mul64(uint64(len(numbers))*goldenRatio, uint64(len(numbers)))
	return numbers[at]
}

// Cell is a region in which each of several partitions has one part.
type Cell struct {
	Region Region
	Parts  []int // for each partition, which of its regions holds the cell
}

// Refine cuts a region along the borders of several partitions, each of which covers it exactly once.
func Refine(region Region, partitions [][]Region) []Cell {
	cells := []Cell{{region, make([]int, len(partitions))}}
	for p, parts := range partitions {
		if len(parts) == 1 {
			continue
		}
		finer, finder := make([]Cell, 0, len(cells)+len(parts)), FinderOf(parts)
		for _, cell := range cells {
			from := len(finer)
			for i := range finder.Overlapping(cell.Region) {
				next := cell
				if !parts[i].Contains(cell.Region) {
					next.Region, _ = cell.Region.Intersect(parts[i])
				}
				if len(finer) > from { // the first takes over the cell's own list
					next.Parts = slices.Clone(cell.Parts)
				}
				next.Parts[p], finer = i, append(finer, next)
			}
		}
		cells = finer
	}
	return cells
}
