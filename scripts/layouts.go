//go:build ignore

// Layouts takes a cube through its three pencil decompositions, as a distributed FFT does, and then adds
// up contributions in blocks that overlap.
package main

import (
	"fmt"
	"log"

	xp "github.com/xrepl-go/xrepl/xarray"
)

const n = 24

// pencils transposes a cube twice. Each time another axis is whole, and the fastest in memory.
func pencils() {
	cube := xp.Arange(n*n*n, xp.Int32).Reshape(n, n, n).Reshard(xp.Pencil(0, 1))
	current := cube
	for _, next := range []xp.Layout{xp.Pencil(0, 2).Order(0, 2, 1), xp.Pencil(1, 2).Order(1, 2, 0)} {
		stats := xp.Measure(func() { current = current.Reshard(next) })
		fmt.Printf("to %v: %d of %d bytes moved in %d transfers\n", next, stats.Moved, cube.Bytes(), len(stats.Transfers))
	}
	if !xp.Equal(current, cube) {
		log.Fatal("the transpositions changed the cube")
	}
}

// overlaps gives each device four cells and the first of its neighbour's, and has each add 1 to all five.
func overlaps() {
	devices, blocks := xp.NumDevices(), map[int][]string{}
	for d := range devices {
		blocks[d] = []string{fmt.Sprintf("%d:%d", 4*d, 4*d+5)}
	}
	cells := xp.Zeros(4*devices+1, xp.Int32, xp.IndexMap(blocks)).WithMode(xp.PartialSum)
	for i := range cells.Blocks() {
		cells.Block(i).Set(1)
	}
	fmt.Printf("\ncells: %s\n\n", cells.Overview())
	if total := cells.Sum().Int(); total != 5*devices {
		log.Fatalf("the total is %d, but %d devices added 5 each", total, devices)
	}
}

func main() {
	pencils()
	overlaps()
	fmt.Println("ok: the cube is unchanged, and each contribution counts once")
}
