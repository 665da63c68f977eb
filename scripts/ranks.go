//go:build ignore

// Ranks smooths a rod of values rank by rank, as an MPI program would: rank 0 scatters it, neighbours
// swap their edges in each step, and an all-reduce tells every rank when to stop.
//
//	xrepl run scripts/ranks.go
package main

import (
	"fmt"
	"log"

	"github.com/xrepl-go/xrepl/collective"
	xp "github.com/xrepl-go/xrepl/xarray"
)

const tolerance = 0.02

// smoothed returns the mean of each inner value of u and its two neighbours.
func smoothed(u *xp.Array) *xp.Array {
	return u.Slice(":-2").Add(u.Slice("1:-1")).Add(u.Slice("2:")).Div(3)
}

// step smooths a rank's part once. Beyond the rod's ends the values are zero.
func step(c *collective.Comm, part *xp.Array) *xp.Array {
	left, right := c.Rank()-1, c.Rank()+1
	if left < 0 {
		left = collective.NoRank
	}
	if right == c.Size() {
		right = collective.NoRank
	}
	u := xp.Zeros(part.Len()+2, c.Here())
	u.Slice("1:-1").Set(part)
	if edge := c.SendRecv(part.Slice(-1), right, left); edge != nil {
		u.Slice(0).Set(edge)
	}
	if edge := c.SendRecv(part.Slice(0), left, right); edge != nil {
		u.Slice(-1).Set(edge)
	}
	return smoothed(u)
}

func main() {
	rod := xp.Ones(4*xp.NumDevices()+1, xp.On(0))
	var result *xp.Array
	var steps int
	err := collective.Run(func(c *collective.Comm) {
		part, taken := c.Scatter(rod, 0), 0
		for change := 1.0; change > tolerance; taken++ {
			next := step(c, part)
			change, part = c.AllReduce(next.Sub(part).Abs().Max(), "max").Float(), next
		}
		if all := c.Gather(part, 0); all != nil {
			result, steps = all, taken
		}
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("after %d steps: %.2f\n", steps, result.Float64s())

	fmt.Println("had all ranks sent before they received:", collective.Run(func(c *collective.Comm) {
		c.Send(rod, (c.Rank()+1)%c.Size())
		c.Recv((c.Rank() + c.Size() - 1) % c.Size())
	}))

	whole := xp.Zeros(rod.Len() + 2)
	whole.Slice("1:-1").Set(rod)
	for range steps {
		whole.Slice("1:-1").Set(smoothed(whole))
	}
	if !xp.Equal(result, whole.Slice("1:-1")) {
		log.Fatalf("the ranks give %v, but the whole array gives %v", result, whole.Slice("1:-1"))
	}
	fmt.Println("ok: the ranks give what the same steps on a whole array give")
}
