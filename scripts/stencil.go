//go:build ignore

// Stencil lets heat spread along a rod that is split over the devices. No line of it exchanges halos:
// reading the shifted views fetches the elements next to each block, and nothing else.
package main

import (
	"fmt"
	"log"

	xp "github.com/xrepl-go/xrepl/xarray"
)

const n, steps = 4096, 50

// onOneCore is the same computation in plain Go.
func onOneCore(u []float64) []float64 {
	for range steps {
		left := u[0]
		for i := 1; i < n-1; i++ {
			here := u[i]
			u[i] = (left + u[i+1]) * 0.5
			left = here
		}
	}
	return u
}

func main() {
	u := xp.Rand(n, xp.Seeded(1)).Eval()
	want := xp.From(onOneCore(u.Float64s()))

	stats := xp.Measure(func() {
		for range steps {
			u.Slice("1:-1").Set(u.Slice(":-2").Add(u.Slice("2:")).Mul(0.5))
		}
	})
	fmt.Printf("u: %s\n\n", u.Overview())
	fmt.Println(stats)

	if !xp.Equal(u, want) {
		log.Fatalf("got %v, want %v", u, want)
	}
	// In each step, one float64 crosses each border between blocks in each direction.
	if halos := int64(steps * (xp.NumDevices() - 1) * 2 * 8); stats.Moved != halos {
		log.Fatalf("moved %d bytes, but the halos are %d", stats.Moved, halos)
	}
	fmt.Println("ok: equal to plain Go, and only the halos moved")
}
