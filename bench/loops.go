//go:build ignore

// Command loops times two loops as the interpreter runs them, which "xrepl bench" leaves out: one of small
// operations, and one whose large results only the collector frees. Run it with "xrepl run".
package main

import (
	"flag"
	"fmt"
	"slices"
	"time"

	xp "github.com/xrepl-go/xrepl/xarray"
)

var (
	power = flag.Int("log2", 28, "the large array holds 2^log2 float32 values")
	steps = flag.Int("steps", 2000, "the length of the loop on the large array")
)

func small() {
	const batch = 2000
	a := xp.Rand(1024, xp.Float32).Eval()
	a.Add(a).Eval()
	xp.Sync()
	var times []float64
	for range 5 {
		start := time.Now()
		for range batch {
			a.Add(a).Eval()
		}
		xp.Sync()
		times = append(times, time.Since(start).Seconds()/batch)
	}
	slices.Sort(times)
	fmt.Printf("a.Add(a).Eval() on 1024 values: %.1f µs\n", times[2]*1e6)
}

func large() {
	a, start := xp.Zeros(1<<*power, xp.Float32), time.Now()
	for range *steps {
		a = a.Add(1).Eval()
	}
	value, peak := a.Min().Float(), int64(0)
	for device := range xp.NumDevices() {
		peak += xp.Memory(device).Peak
	}
	fmt.Printf("%v steps of a = a.Add(1).Eval() on %d MiB: %.3f ms a step, %.2f GiB at the peak\n",
		value, a.Bytes()>>20, time.Since(start).Seconds()*1e3/float64(*steps), float64(peak)/(1<<30))
}

func main() {
	flag.Parse()
	small()
	large()
}
