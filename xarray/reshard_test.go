package xarray_test

import (
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func TestAPencilTranspositionStaysWithinAColumnOfTheGrid(t *testing.T) {
	on(t, 6, 0)
	x := xp.Arange(6*9*8, xp.Int32).Reshape(6, 9, 8).Reshard(xp.Pencil(1, 2).Grid(3, 2))
	var y *xp.Array
	s := xp.Measure(func() { y = x.Reshard(xp.Pencil(0, 2).Grid(3, 2).Order(2, 0, 1)) })
	for _, transfer := range s.Transfers {
		same(t, "the column of a transfer", transfer.From%2, transfer.To%2)
	}
	// Each of six devices sends a third of its block to each of two peers.
	prints(t, "12 1152 0 true", len(s.Transfers), s.Moved, s.HostMoved, xp.Equal(x, y))
}

func TestOverlappingBlocksOnADeviceFetchEachElementOnce(t *testing.T) {
	a := xp.Arange(10, xp.On(0)).Eval()
	var b *xp.Array
	s := xp.Measure(func() { b = a.Reshard(xp.IndexMap(map[int][]string{1: {":7", "3:", "::2"}})) })
	prints(t, "80 1 [3 4 5 6 7 8 9] 45", s.Moved, len(s.Transfers), b.Block(1).Ints(), b.Sum().Int())
}

func TestAReshardNeedsOneBlockOfScratchAtMost(t *testing.T) {
	t.Cleanup(useUsual)
	shape := []int{60, 44, 36}
	for _, route := range []device.Route{device.Direct, device.Paired, device.Relay} {
		for _, c := range [][2]xp.Layout{
			{xp.Split(0), xp.Split(1)},
			{xp.Split(2), xp.Split(1)},
			{xp.Split(2).On(0, 1), xp.Split(1).On(1, 0)},
			{xp.Pencil(1, 2), xp.Pencil(0, 2).Order(2, 0, 1)},
			{xp.Cyclic(2, 1), xp.Cyclic(1, 1).Order(2, 1, 0)},
			{xp.On(0), xp.Replicated().Order(1, 2, 0)},
		} {
			use(setup{4, route, 64 * mib}) // new devices, which have no peak yet
			a := xp.Rand(shape, c[0], xp.Seeded(1)).Eval()
			b := a.Reshard(c[1])
			for id := range 4 {
				source, result := bytesOn(a, id), bytesOn(b, id)
				const rounding = 3 * 64
				if peak := xp.Memory(id).Peak; peak > source+result+max(source, result)+rounding {
					t.Errorf("%v to %v by route %d: device %d peaks at %d bytes, with blocks of %d and %d", c[0], c[1], route, id, peak, source, result)
				}
			}
			same(t, "the values", b.Float64s(), a.Float64s())
		}
	}
}

func bytesOn(a *xp.Array, device int) (bytes int64) {
	for _, b := range a.Blocks() {
		if b.Device == device {
			bytes += b.Bytes
		}
	}
	return bytes
}

func TestPlanningDoesNotFollowTheElements(t *testing.T) {
	allocations := func(n int) float64 {
		a := xp.Zeros(n, n, xp.Uint8, xp.Cyclic(0, 1)).Eval()
		return testing.AllocsPerRun(5, func() { a.Reshard(xp.Cyclic(0, 1).On(0, 1, 2).Order(1, 0)).Reshard(xp.Pencil(0, 1)) })
	}
	if small, large := allocations(48), allocations(48*32); large > 2*small {
		t.Errorf("%v allocations for 1024 times the elements that take %v", large, small)
	}
}
