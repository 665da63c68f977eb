package plan

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
)

// Region is a range on each axis. Without axes it is one element. Regions are never changed in place.
type Region []Range

// Whole returns the region of every element of a shape.
func Whole(shape []int) Region {
	r := make(Region, len(shape))
	for axis, length := range shape {
		r[axis] = Span(0, length)
	}
	return r
}

// Shape returns the number of indices on each axis.
func (r Region) Shape() []int {
	shape := make([]int, len(r))
	for axis, along := range r {
		shape[axis] = along.Count
	}
	return shape
}

// Bounds returns the least shape that has the region.
func (r Region) Bounds() []int {
	shape := make([]int, len(r))
	for axis, along := range r {
		shape[axis] = along.Last() + 1
	}
	return shape
}

// Size returns the number of elements.
func (r Region) Size() int {
	size := 1
	for _, along := range r {
		size *= along.Count
	}
	return size
}

// Empty reports whether r has no element.
func (r Region) Empty() bool { return r.Size() == 0 }

// With returns r with another range on one axis.
func (r Region) With(axis int, along Range) Region {
	r = slices.Clone(r)
	r[axis] = along
	return r
}

// Index returns r as a NumPy index into an array of that shape, with explicit bounds: "4:7, 0:16:2".
func (r Region) Index(shape []int) string {
	parts := make([]string, len(r))
	for axis, along := range r {
		parts[axis] = along.Index(shape[axis])
	}
	return strings.Join(parts, ", ")
}

// Key returns a string that only equal regions share, for use in a map.
func (r Region) Key() string {
	key := make([]byte, 0, 64)
	for _, along := range r {
		for _, n := range [...]int{along.Start, along.Step, along.Count} {
			key = binary.AppendVarint(key, int64(n))
		}
	}
	return string(key)
}

// Contains reports whether every element of s, which is not empty, is in r.
func (r Region) Contains(s Region) bool {
	for axis, along := range r {
		if !along.Contains(s[axis]) {
			return false
		}
	}
	return true
}

// Overlaps reports whether the regions have an element in common.
func (r Region) Overlaps(s Region) bool {
	for axis, along := range r {
		if along.apart(s[axis]) || !along.meets(s[axis]) {
			return false
		}
	}
	return true
}

// Intersect returns the elements in both regions, and whether there are any.
func (r Region) Intersect(s Region) (Region, bool) {
	if !r.Overlaps(s) {
		return nil, false
	}
	common := make(Region, len(r))
	for axis, along := range r {
		common[axis] = along.Intersect(s[axis])
	}
	return common, true
}

// Without returns the elements of r that are not in s.
func (r Region) Without(s Region) Set {
	if !r.Overlaps(s) {
		return SetOf(r)
	}
	return r.appendWithout(nil, s)
}

// appendWithout appends the elements of r that are not in s, which overlaps it.
func (r Region) appendWithout(rest Set, s Region) Set {
	inner := append(make(Region, 0, UsualAxes), r...)
	for axis, own := range r {
		common := own.Intersect(s[axis])
		if common == own {
			continue
		}
		for _, along := range own.without(make([]Range, 0, 2), common) {
			part := append(make(Region, 0, len(r)), inner...)
			part[axis], rest = along, append(rest, part)
		}
		inner[axis] = common
	}
	return rest
}

// join returns the one region that holds exactly two disjoint ones that differ on a single axis.
func (r Region) join(s Region) (Region, bool) {
	differs := -1
	for axis := range r {
		if r[axis] != s[axis] {
			if differs >= 0 {
				return nil, false
			}
			differs = axis
		}
	}
	along, ok := r[differs].join(s[differs])
	if !ok {
		return nil, false
	}
	return r.With(differs, along), true
}

// CompareStarts orders regions by their first indices; an empty range comes before its neighbour.
func CompareStarts(r, s Region) int {
	return slices.CompareFunc(r, s, func(a, b Range) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(min(a.Count, 1), min(b.Count, 1)))
	})
}
