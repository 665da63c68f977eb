package collective_test

import (
	"fmt"
	"sync"

	"github.com/xrepl-go/xrepl/collective"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func ExampleRun() {
	err := collective.Run(func(c *collective.Comm) {
		mine := xp.Arange(3, c.Here()).Add(10 * c.Rank())
		if total := c.Reduce(mine, "sum", 0); total != nil {
			fmt.Println(total)
		}
	})
	fmt.Println(err)
	// Output:
	// [60 64 68]
	// <nil>
}

func ExampleComm_Split() {
	sums := make([]int, xp.NumDevices())
	err := collective.Run(func(c *collective.Comm) {
		pair := c.Split(c.Rank()/2, 0)
		sums[c.Rank()] = pair.AllReduce(xp.From(c.Rank(), c.Here()), "sum").Int()
	})
	fmt.Println(sums, err)
	// Output: [1 1 5 5] <nil>
}

func ExampleJoin() {
	id, _ := collective.NewCliqueID()
	var members sync.WaitGroup
	for rank, device := range []int{3, 1} {
		members.Go(func() {
			c, err := collective.Join(id, 2, rank, device)
			if err != nil {
				panic(err)
			}
			defer c.Close()
			if all := c.Gather(xp.Full(device, 1, c.Here()), 0); all != nil {
				fmt.Println(all)
			}
		})
	}
	members.Wait()
	// Output: [3 1]
}

// Each rank of a ring passes its number on to the next.
func ExampleComm_SendRecv() {
	received := make([]int, xp.NumDevices())
	err := collective.Run(func(c *collective.Comm) {
		next, previous := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
		received[c.Rank()] = c.SendRecv(xp.From(c.Rank(), c.Here()), next, previous).Int()
	})
	fmt.Println(received, err)
	// Output: [3 0 1 2] <nil>
}
