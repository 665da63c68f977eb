package plan

import (
	"maps"
	"slices"
	"testing"
)

type holdings []Holding

func (h holdings) Len() int              { return len(h) }
func (h holdings) Holding(i int) Holding { return h[i] }

func TestCoverMovesOnlyWhatTheDeviceLacks(t *testing.T) {
	r := seeded()
	for range trials {
		axes := 1 + r.IntN(2)
		var all holdings
		var own, peers, anywhere []Region
		for range r.IntN(7) {
			h := Holding{r.IntN(4) - 1, SetOf(randomRegion(r, axes))}
			all, anywhere = append(all, h), append(anywhere, h.Valid...)
			if h.Device == 0 {
				own = append(own, h.Valid...)
			}
			if h.Device != Host {
				peers = append(peers, h.Valid...)
			}
		}
		need := randomRegion(r, axes)
		sources, missing := Cover(SetOf(need), 0, all)
		var taken, moved, fromHost []Region
		for _, s := range sources {
			h := all[s.Holding]
			if taken = append(taken, s.Region); !h.Valid[0].Contains(s.Region) {
				t.Fatalf("%v is taken from %v", s.Region, h)
			}
			if h.Device != 0 {
				moved = append(moved, s.Region)
			}
			if h.Device == Host {
				fromHost = append(fromHost, s.Region)
			}
		}
		held := filter(census(need), census(anywhere...), true)
		if !maps.Equal(census(taken...), held) || !maps.Equal(census(slices.Concat(taken, missing)...), census(need)) ||
			!maps.Equal(census(moved...), filter(held, census(own...), false)) ||
			!maps.Equal(census(fromHost...), filter(held, census(peers...), false)) {
			t.Fatalf("need %v of %v: %v, missing %v", need, all, sources, missing)
		}
	}
}

func TestOverlappingBlocksCountOnce(t *testing.T) {
	r := seeded()
	for range trials / 3 {
		var p Placement
		var regions []Region
		for range 1 + r.IntN(4) {
			p = append(p, Home{0, randomRegion(r, 2)})
			regions = append(regions, p[len(p)-1].Region)
		}
		if owned := slices.Concat(p.Owned()...); !maps.Equal(census(owned...), filter(census(regions...), nil, false)) {
			t.Fatalf("%v own %v", p, owned)
		}
		var repeated []Region
		for _, o := range p.Finder().Overlaps(Whole([]int{80, 80})) {
			for _, block := range o.Blocks {
				if repeated = append(repeated, o.Region); !p[block].Region.Contains(o.Region) {
					t.Fatalf("%v is not in block %d of %v", o.Region, block, p)
				}
			}
		}
		if !maps.Equal(census(repeated...), census(regions...)) {
			t.Fatalf("the overlaps of %v are %v", p, repeated)
		}
	}
}
