//go:build ignore

// Slicing takes views of a matrix on a grid of devices, and writes through one of them.
package main

import (
	"fmt"
	"log"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func main() {
	const rows, columns = 4, 6
	a := xp.Arange(rows*columns, xp.Int32).Reshape(rows, columns).Reshard(xp.Split(0, 1))
	fmt.Printf("a: %s\n\n", a.Overview())

	var inner *xp.Array
	stats := xp.Measure(func() {
		inner = a.Slice("1:-1, ::2")
		inner.Set(-1)
	})
	fmt.Printf("a[1:-1, ::2] = -1: %s\n\n", inner.Overview())
	fmt.Println(a)
	fmt.Println("the last column, from the bottom up:", a.Slice("::-1, -1"))

	for i, got := range a.Ints() {
		want, row, column := i, i/columns, i%columns
		if row > 0 && row < rows-1 && column%2 == 0 {
			want = -1
		}
		if got != want {
			log.Fatalf("a[%d, %d] is %d, want %d", row, column, got, want)
		}
	}
	if stats.Moved != 0 {
		log.Fatalf("a view and a write moved %d bytes", stats.Moved)
	}
	fmt.Println("ok: the write reached a, and nothing moved between devices")
}
