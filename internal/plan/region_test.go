package plan

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

const trials = 3000

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func randomRegion(r *rand.Rand, axes int) Region {
	region := make(Region, axes)
	for axis := range region {
		region[axis] = Strided(r.IntN(6), 1+r.IntN(2)*r.IntN(6), r.IntN(24/axes))
	}
	return region
}

// points lists a region's elements in row-major order.
func points(r Region) [][]int {
	all := [][]int{{}}
	for _, along := range r {
		var longer [][]int
		for _, point := range all {
			for i := range along.Count {
				longer = append(longer, append(slices.Clone(point), along.Start+i*along.Step))
			}
		}
		all = longer
	}
	return all
}

// census counts how often the regions hold each element.
func census(regions ...Region) map[string]int {
	counts := map[string]int{}
	for _, r := range regions {
		for _, point := range points(r) {
			counts[fmt.Sprint(point)]++
		}
	}
	return counts
}

// filter returns the elements of a, each once, that are in b or are not.
func filter(a, b map[string]int, inside bool) map[string]int {
	kept := map[string]int{}
	for point := range a {
		if b[point] > 0 == inside {
			kept[point] = 1
		}
	}
	return kept
}

func TestRegionAlgebraMatchesSetsOfPoints(t *testing.T) {
	r := seeded()
	for range trials {
		axes := 1 + r.IntN(3)
		a, b := randomRegion(r, axes), randomRegion(r, axes)
		both, only := filter(census(a), census(b), true), filter(census(a), census(b), false)
		if got := SetOf(a).Intersect(b); !maps.Equal(census(got...), both) || a.Overlaps(b) != (len(both) > 0) {
			t.Fatalf("%v ∩ %v = %v", a, b, got)
		}
		if got := a.Without(b); !maps.Equal(census(got...), only) || slices.ContainsFunc(got, Region.Empty) {
			t.Fatalf("%v without %v = %v", a, b, got)
		}
		if got := SetOf(a).Union(b); !maps.Equal(census(got...), filter(census(a, b), nil, false)) {
			t.Fatalf("%v ∪ %v = %v", a, b, got)
		}
		if !a.Empty() && b.Contains(a) != (len(only) == 0) {
			t.Fatalf("%v contains %v: %v", b, a, b.Contains(a))
		}
	}
}

func TestAlgebraFollowsRegionsAndNotElements(t *testing.T) {
	const n = 1 << 57
	all, thirds := Region{Span(0, n)}, Region{Strided(1, 3, n/3)}
	if rest := all.Without(thirds); len(rest) > 4 || rest.Size() != n-n/3 {
		t.Errorf("all but every third is %v", rest)
	}
	a, b := Strided(5, 1<<31-1, 1<<26), Strided(7, 1<<19-1, 1<<38)
	if both := a.Intersect(b); both.Count != 128 || !a.Contains(both) || !b.Contains(both) {
		t.Errorf("ranges with large prime steps share %v", both)
	}
	var grown Set
	for i := range 1000 {
		grown = grown.Union(Region{Span(i, i+1), Span(0, 8)})
	}
	if len(grown) != 1 {
		t.Errorf("a set that grew row by row has %d regions", len(grown))
	}
}

func TestSlabsFollowRowMajorOrder(t *testing.T) {
	r := seeded()
	for range trials {
		region := randomRegion(r, 1+r.IntN(3))
		to := r.IntN(region.Size() + 1)
		from, limit := r.IntN(to+1), 1+r.IntN(40)
		got := [][]int{}
		for first, slab := range region.Slabs(from, to, limit) {
			if first != from+len(got) || slab.Size() > limit {
				t.Fatalf("%v from %d to %d by %d has the slab %v at %d", region, from, to, limit, slab, first)
			}
			got = append(got, points(slab)...)
		}
		if !slices.EqualFunc(got, points(region)[from:to], slices.Equal) {
			t.Fatalf("%v from %d to %d by %d gives %v", region, from, to, limit, got)
		}
	}
}
