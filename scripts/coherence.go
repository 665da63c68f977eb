//go:build ignore

// Coherence moves one array through the protocol by hand, and shows its state on each device after every step.
package main

import (
	"fmt"
	"log"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func main() {
	last := xp.NumDevices() - 1
	a := xp.Arange(1000, xp.Int32, xp.On(0)).Eval()
	step := func(name string, do func()) {
		stats := xp.Measure(do)
		fmt.Printf("%-28s moved %4d B ", name, stats.Moved+stats.HostMoved)
		for _, device := range xp.Devices() {
			fmt.Printf(" %s %-8v", device.Name, a.StateOn(device.ID))
		}
		fmt.Println(" host", a.StateOn(xp.Host))
	}

	step("at the start", func() {})
	step("fetch to the last device", func() { a.Fetch(last) })
	step("write ten elements at home", func() { a.Slice(":10").Set(-1) })
	step("fetch again: only those ten", func() { a.Fetch(last) })
	step("acquire it there", func() { a.Acquire(last) })
	step("evict the last valid copy", func() { a.Evict(last) })
	step("use it at home", func() { a.Add(1).Eval() })

	if got, want := a.Sum().Int(), 999*1000/2-45-10; got != want {
		log.Fatalf("the sum is %d, not %d", got, want)
	}
	fmt.Println("ok: no value was lost, and no stale one was read")
}
