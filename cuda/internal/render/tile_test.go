package render

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/xrepl-go/xrepl/cuda/internal/sample"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func TestOnlyBoxesWhoseInputsLieAcrossTheOutputAreTiled(t *testing.T) {
	copier, square := sample.Add(f32), []int{1024, 1024}
	for _, c := range []struct {
		name   string
		launch *device.Launch
		tile   int
	}{
		{"transposed", dense(copier, 0, square, 0, 1, 1024), 64},
		{"backwards", dense(copier, 0, square, 1023, -1, 1024), 64},
		{"complex", dense(sample.Add(kernel.Complex64), 0, square, 0, 1, 1024), 32},
		{"pencil", dense(copier, 0, []int{128, 8, 128}, 0, 1, 128, 1024), 64},
		{"narrow", dense(copier, 0, []int{large, 24}, 0, 1, large), 32},
		{"thin", dense(copier, 0, []int{large, 3}, 0, 1, large), 0},
		{"straight", dense(copier, 0, square, 0, 2048, 1), 0},
		{"beside a straight input", dense(sample.Add(f32, f32), 0, square, 0, 1, 1024), 0},
		{"reduced", dense(sample.Reduce(kernel.Sum, false, f32), 1, square, 0, 1, 1024), 0},
		{"small", dense(copier, 0, []int{64, 64}, 0, 1, 64), 0},
	} {
		if v := Default.Plan(nil, c.launch)[0].Variant; v.Tile != c.tile {
			t.Errorf("%s: got %+v, want tiles of %d", c.name, v, c.tile)
		}
	}
}

// followTiles reads a walk's table as tile.cu does, and visits every element of every tile.
func followTiles(w *walk, v Variant, origin place, visit func(place)) {
	index, placeAt := readTable(w, v)
	for number := range index(0) {
		corner, down, across := origin, 0, 0
		for a := range v.Rank {
			i := number % index(12+6*a)
			if number /= index(12 + 6*a); a == 0 {
				across = min(index(5)-i*v.Tile, v.Tile)
			} else if a == index(2) {
				down = min(index(4)-i*v.Tile, v.Tile)
			}
			corner = corner.moved(placeAt(15+6*a), i)
		}
		for n := range down * across {
			visit(corner.moved(placeAt(6), n%down).moved(placeAt(9), n/down))
		}
	}
}

func TestTilesVisitEveryPointOnce(t *testing.T) {
	r, p, tuning := rand.New(rand.NewPCG(9, 10)), sample.Add(f32, f32), Default
	tuning.Small = 50
	for range 20 {
		down, between, across := 17+r.IntN(60), 1+r.IntN(2), 17+r.IntN(60)
		b := sample.Dense(p, 0, 2, down, between, across)
		b.Operands[1].Strides, b.Operands[2].Strides = []int{down, 1, 2 * down * across, 2 * down}, []int{0, 0, 0, 1}
		v := tuning.choose(p, &b)
		w := mapWalk(p, &b, v)
		want, got := map[place]int{}, map[place]int{}
		sample.Places(&b, func(places []int) { want[place(places)]++ })
		if followTiles(&w, v, place{}, func(at place) { got[at]++ }); !maps.Equal(got, want) {
			t.Fatalf("variant %+v does not cover box %+v", v, b)
		}
	}
}
