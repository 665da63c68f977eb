//go:build ignore

// Tasks sweeps a wavefront over the tiles of a table, in which each tile needs those above it and to its
// left. No line of it states that order, or moves a tile: both follow from what the tasks declare.
package main

import (
	"fmt"
	"log"

	xp "github.com/xrepl-go/xrepl/xarray"
)

const tiles, side = 4, 8

func tile(table *xp.Array, row, column int) *xp.Array {
	return table.Slice(xp.R(row*side, (row+1)*side), xp.R(column*side, (column+1)*side))
}

// inOrder is the same sweep without tasks.
func inOrder(table *xp.Array) *xp.Array {
	for row := 1; row < tiles; row++ {
		for column := 1; column < tiles; column++ {
			tile(table, row, column).Set(tile(table, row-1, column).Add(tile(table, row, column-1)))
		}
	}
	return table
}

func main() {
	table := xp.RandInt(0, 10, tiles*side, tiles*side, xp.Seeded(1), xp.On(0)).Eval()
	want := inOrder(table.Copy())

	stats := xp.Measure(func() {
		for row := 1; row < tiles; row++ {
			for column := 1; column < tiles; column++ {
				here, above, left := tile(table, row, column), tile(table, row-1, column), tile(table, row, column-1)
				xp.Spawn(func(t *xp.Task) {
					t.Local(here).Set(t.Local(above).Add(t.Local(left)))
				}, xp.In(above, left), xp.Out(here), xp.Place(row%xp.NumDevices()), xp.Named(fmt.Sprint("tile ", row, column)))
			}
		}
		if err := xp.WaitAll(); err != nil {
			log.Fatal(err)
		}
	})
	fmt.Println(stats)

	last := (tiles - 1) % xp.NumDevices()
	if state := tile(table, tiles-1, tiles-1).StateOn(last); state != xp.Modified {
		log.Fatalf("the last tile is %v on device %d, where its task left it", state, last)
	}
	if !xp.Equal(table, want) {
		log.Fatalf("got %v, want %v", table, want)
	}
	fmt.Println("ok: equal to the sweep in order, and the last tile is where its task left it")
}
