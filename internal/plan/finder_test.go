package plan

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/xrepl-go/xrepl/internal/intmath"
)

func TestAFinderFindsWhatASearchOfAllRegionsFinds(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for axes := range 3 {
		draw := func(near int) Region {
			region := Region{}
			for range axes {
				region = append(region, Strided(near+r.IntN(9), 1+r.IntN(3), r.IntN(5)))
			}
			return region
		}
		var f Finder
		var regions []Region
		for n := range 600 {
			regions = append(regions, draw(n))
			f.Add(regions[n])
			sought := draw(r.IntN(n + 1))
			want := slices.DeleteFunc(intmath.Counting(n+1), func(i int) bool { return !regions[i].Overlaps(sought) })
			if got := slices.Collect(f.Overlapping(sought)); !slices.Equal(got, want) {
				t.Fatalf("among %d regions, %v overlaps %v, not %v", n+1, sought, want, got)
			}
		}
	}
}

func TestManyRegionsCarveAsAFewDo(t *testing.T) {
	r := seeded()
	for range 30 {
		all, regions := Whole([]int{40, 40}), make([]Region, 3*fanOut)
		for i := range regions {
			regions[i] = Region{Strided(r.IntN(30), 1+r.IntN(3), r.IntN(4)), Strided(r.IntN(30), 1+r.IntN(3), r.IntN(4))}
		}
		if rest := SetOf(all).Without(regions...); !maps.Equal(census(rest...), filter(census(all), census(regions...), false)) {
			t.Fatalf("without %v, %v is left", regions, rest)
		}
	}
}
