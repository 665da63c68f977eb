package plan

import (
	"iter"
	"slices"
)

// Slab returns the largest region of r that begins with r's element number from, holds at most limit
// elements, and follows r's row-major order without a gap. limit is positive.
func (r Region) Slab(from, limit int) Region {
	slab, inner := slices.Clone(r), 1
	open := true // the axes after this one are whole
	for axis := len(r) - 1; axis >= 0; axis-- {
		along := r[axis]
		at, count := from/inner%along.Count, 1
		if open {
			count = min(along.Count-at, limit/inner)
			open = count == along.Count
		}
		slab[axis] = Strided(along.At(at), along.Step, count)
		inner *= along.Count
	}
	return slab
}

// Slabs cuts r's elements number from to to-1 into slabs, each with the number of its first element.
func (r Region) Slabs(from, to, limit int) iter.Seq2[int, Region] {
	return func(yield func(int, Region) bool) {
		for at := from; at < to; {
			slab := r.Slab(at, min(limit, to-at))
			if !yield(at, slab) {
				return
			}
			at += slab.Size()
		}
	}
}
