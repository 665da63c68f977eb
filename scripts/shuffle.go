//go:build ignore

// Shuffle mixes an array across all its blocks, and shows what went from each device to each other.
package main

import (
	"fmt"
	"log"
	"sort"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func main() {
	const n, seed = 100000, 7
	a := xp.Arange(n, xp.Int32).Eval()

	var mixed *xp.Array
	stats := xp.Measure(func() { mixed = a.Shuffle(xp.Seeded(seed)) })
	fmt.Printf("mixed: %s\n\n", mixed.Overview())
	fmt.Println(stats)

	values := mixed.Ints()
	if sort.IntsAreSorted(values) {
		log.Fatal("nothing has changed its place")
	}
	sort.Ints(values)
	for i, value := range values {
		if value != i {
			log.Fatalf("the value %d is lost or doubled", i)
		}
	}
	if !xp.Equal(mixed, a.Reshard(xp.On(0)).Shuffle(xp.Seeded(seed))) {
		log.Fatal("one device gives another order")
	}
	fmt.Println("ok: every value is there once, in an order that depends on the seed alone")
}
