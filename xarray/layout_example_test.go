package xarray_test

import (
	"fmt"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func ExampleCyclic() {
	a := xp.Arange(7, xp.Cyclic(0, 2).On(0, 1))
	for i, b := range a.Blocks() {
		fmt.Println(b.Device, a.Block(i))
	}
	// Output:
	// 0 [0 1]
	// 1 [2 3]
	// 0 [4 5]
	// 1 [6]
}

func ExamplePencil() {
	x := xp.Zeros(4, 4, 4, xp.Float32, xp.Pencil(1, 2).Grid(2, 2)).Eval()
	s := xp.Measure(func() { x.Reshard(xp.Pencil(0, 2).Grid(2, 2).Order(2, 0, 1)) })
	for _, t := range s.Transfers {
		fmt.Println(t.From, "to", t.To, t.Bytes)
	}
	// Output:
	// 0 to 2 32
	// 1 to 3 32
	// 2 to 0 32
	// 3 to 1 32
}

func ExampleIndexMap() {
	a := xp.Ones(6, xp.Int32, xp.IndexMap(map[int][]string{0: {":4"}, 1: {"2::2", "3::2"}}))
	fmt.Println(a.Layout(), "with a sum of", a.Sum())
	fmt.Println(xp.Try(func() { xp.Ones(6, xp.IndexMap(map[int][]string{0: {":4"}, 1: {"5:"}})) }))
	// Output:
	// index map of 3 blocks with a sum of 6
	// Ones: the index map misses element [4] of shape [6]
}

func ExampleLayout_Order() {
	m := xp.From([][]int{{1, 2, 3}, {4, 5, 6}}, xp.On(0).Order(1, 0))
	fmt.Println(m.Layout(), m.Ints(), m.Copy().Layout())
	// Output: on(0) order 1,0 [1 2 3 4 5 6] on(0)
}

func ExampleArray_Layout() {
	tail := xp.Arange(12).Slice("1:")
	fmt.Println(tail.Layout(), xp.Zeros(11, tail.Layout()).Blocks()[0].Index)
	// Output: split(0) sizes 2,3,3,3 0:2
}
