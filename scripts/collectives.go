//go:build ignore

// Collectives sums one vector from each device by each algorithm, and shows the transfers step by step.
package main

import (
	"fmt"
	"log"

	"github.com/xrepl-go/xrepl/collective"
	xp "github.com/xrepl-go/xrepl/xarray"
)

const length = 10 // of each vector; it need not divide by the number of devices

func show(name string, stats xp.Stats) {
	fmt.Printf("%s moves %d B", name, stats.Moved)
	step := 0
	for _, t := range stats.Transfers {
		if t.Step != step {
			step = t.Step
			fmt.Printf("\n  %-30s", t.Reason)
		}
		fmt.Printf("  %d→%d %d B", t.From, t.To, t.Bytes)
	}
	fmt.Println()
}

func main() {
	n := xp.NumDevices()
	vectors := xp.Arange(n*length, xp.Int32).Eval()
	want := vectors.Reshape(n, length).Sum(0)

	names := []string{"ring", "tree", "direct"}
	for i, algorithm := range []collective.Option{collective.Ring(), collective.Tree(), collective.Direct()} {
		var sum *xp.Array
		show(names[i], xp.Measure(func() { sum = collective.AllReduce(vectors, "sum", algorithm) }))
		if !xp.Equal(sum, want) {
			log.Fatalf("the %s gives %v, not %v", names[i], sum, want)
		}
	}

	parts := collective.ReduceScatter(vectors, "sum")
	fmt.Printf("\nReduceScatter: %s\n", parts.Overview())
	if all := collective.AllGather(parts); !xp.Equal(all, want) {
		log.Fatalf("gathering the parts gives %v, not %v", all, want)
	}
	fmt.Println("ok: the algorithms agree, and an AllReduce is a ReduceScatter and then an AllGather")
}
