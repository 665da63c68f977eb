package plan

import (
	"iter"
	"slices"
)

// fanOut is how many regions, or boxes, one box of a Finder bounds.
const fanOut = 16

// Finder finds the regions that overlap another, among thousands. It bounds each run of neighbours in
// the list by a box, so it is quick where those lie near each other, as blocks do. Its zero value is empty.
type Finder struct {
	regions []Region
	levels  [][]Region // a box of levels[0] bounds fanOut regions, one of levels[1] fanOut of those, and so on
}

// FinderOf returns the finder of some regions.
func FinderOf(regions []Region) *Finder {
	f := &Finder{regions: make([]Region, 0, len(regions))}
	for _, r := range regions {
		f.Add(r)
	}
	return f
}

// Len returns the number of regions.
func (f *Finder) Len() int { return len(f.regions) }

// Add appends a region, which has as many axes as the others.
func (f *Finder) Add(r Region) {
	at := len(f.regions)
	f.regions = append(f.regions, r)
	for n, level := range f.levels {
		if at /= fanOut; at == len(level) {
			level = append(level, nil)
		}
		level[at], f.levels[n] = Enclose(level[at], r), level
	}
	if top := f.level(len(f.levels)); len(top) == fanOut {
		var box Region
		for _, r := range top {
			box = Enclose(box, r)
		}
		f.levels = append(f.levels, []Region{box})
	}
}

// level returns the regions for 0, and the boxes above them from 1 on.
func (f *Finder) level(n int) []Region {
	if n == 0 {
		return f.regions
	}
	return f.levels[n-1]
}

// Enclose widens a box, in place, until it holds r, and returns it. A box has no gaps, and is nil while it holds nothing.
func Enclose(box, r Region) Region {
	if r == nil || r.Empty() {
		return box
	}
	if box == nil {
		box = slices.Clone(r)
	}
	for axis, along := range r {
		box[axis] = Span(min(box[axis].Start, along.Start), max(box[axis].Last(), along.Last())+1)
	}
	return box
}

// Overlapping yields the numbers of the regions that overlap r, in rising order.
func (f *Finder) Overlapping(r Region) iter.Seq[int] {
	return func(yield func(int) bool) { f.search(r, len(f.levels), 0, yield) }
}

// Meets reports whether one of the regions overlaps r.
func (f *Finder) Meets(r Region) bool {
	return !f.search(r, len(f.levels), 0, func(int) bool { return false })
}

// search yields the overlapping regions under the boxes of a level from first on. It returns false once yield has.
func (f *Finder) search(r Region, level, first int, yield func(int) bool) bool {
	boxes := f.level(level)
	for i := first; i < min(first+fanOut, len(boxes)); i++ {
		switch {
		case len(boxes[i]) < len(r) || !boxes[i].Overlaps(r):
		case level == 0 && !yield(i), level > 0 && !f.search(r, level-1, i*fanOut, yield):
			return false
		}
	}
	return true
}
