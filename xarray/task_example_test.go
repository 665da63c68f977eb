package xarray_test

import (
	"fmt"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func ExampleSpawn() {
	a := xp.Zeros(4, xp.Int64)
	for device, half := range []*xp.Array{a.Slice(":2"), a.Slice("2:")} { // these two run side by side
		xp.Spawn(func(t *xp.Task) { t.Local(half).Set(device + 1) }, xp.Out(half), xp.Place(device))
	}
	xp.Spawn(func(t *xp.Task) { t.Local(a).Set(t.Local(a).Mul(10)) }, xp.InOut(a), xp.Place(3))
	fmt.Println(xp.WaitAll(), a, a.StateOn(3))
	// Output: <nil> [10 10 20 20] Modified
}

func ExampleTask_Wait() {
	first := xp.Spawn(func(*xp.Task) { panic("no input") }, xp.Named("load"))
	second := xp.Spawn(func(*xp.Task) {}, xp.After(first), xp.Named("solve"))
	fmt.Println(second.Wait())
	// Output: task "solve" did not run, since task "load" failed: panic: no input
}
