package collective_test

import (
	"fmt"

	"github.com/xrepl-go/xrepl/collective"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func ExampleAllReduce() {
	a := xp.Arange(8) // on four devices, the blocks are [0 1], [2 3], [4 5] and [6 7]
	sum := collective.AllReduce(a, "sum")
	fmt.Println(sum, sum.Layout())
	// Output: [12 16] replicated
}

func ExampleReduce() {
	greatest := collective.Reduce(xp.Arange(8), "max", 1)
	fmt.Println(greatest, greatest.Layout())
	// Output: [6 7] on(1)
}

func ExampleReduceScatter() {
	sum := collective.ReduceScatter(xp.Arange(16), "sum") // each device gets one element of the sum of the blocks
	fmt.Println(sum, sum.Layout())
	// Output: [24 28 32 36] split(0)
}

func ExampleBroadcast() {
	third := collective.Broadcast(xp.Arange(8), 2)
	fmt.Println(third, third.Layout())
	// Output: [4 5] replicated
}

func ExampleAllGather() {
	all := collective.AllGather(xp.Arange(8))
	fmt.Println(all, all.Layout())
	// Output: [0 1 2 3 4 5 6 7] replicated
}

func ExampleGather() {
	all := collective.Gather(xp.Arange(8), 3)
	fmt.Println(all, all.Layout())
	// Output: [0 1 2 3 4 5 6 7] on(3)
}

func ExampleScatter() {
	parts := collective.Scatter(xp.Arange(8, xp.On(0)))
	fmt.Println(parts.Layout(), parts.Block(3))
	// Output: split(0) [6 7]
}

func ExampleShift() {
	fmt.Println(collective.Shift(xp.Arange(8), -1))
	// Output: [2 3 4 5 6 7 0 1]
}

func ExampleScan() {
	fmt.Println(collective.Scan(xp.Arange(8), "sum").Ints())
	// Output: [0 1 2 4 6 9 12 16]
}

func ExampleAllToAll() {
	fmt.Println(collective.AllToAll(xp.Arange(16)).Ints())
	// Output: [0 4 8 12 1 5 9 13 2 6 10 14 3 7 11 15]
}

func ExampleTree() {
	a := xp.Arange(8).Eval()
	for _, t := range xp.Measure(func() { collective.Broadcast(a, 0, collective.Tree()) }).Transfers {
		fmt.Println(t.From, "to", t.To, "in", t.Reason)
	}
	// Output:
	// 0 to 1 in Broadcast: tree step 1 of 2
	// 0 to 2 in Broadcast: tree step 2 of 2
	// 1 to 3 in Broadcast: tree step 2 of 2
}

func ExampleInto() {
	a := xp.Arange(8)
	collective.Shift(a, 1, collective.Into(a))
	fmt.Println(a)
	// Output: [6 7 0 1 2 3 4 5]
}

func ExampleAlong() {
	a := xp.Arange(8).Reshape(2, 4).Reshard(xp.Split(0, 1).Grid(2, 2))
	rows := collective.AllReduce(a, "sum", collective.Along(1))
	fmt.Println(rows.Shape(), rows.Ints())
	// Output: [2 2] [2 4 10 12]
}
