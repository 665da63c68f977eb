package xarray_test

import (
	"fmt"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func ExampleArray_BroadcastTo() {
	wide := xp.Arange(3).BroadcastTo(2, 3)
	fmt.Println(wide.Flip(1))
	fmt.Println(xp.Try(func() { wide.Slice(0).Set(7) }) != nil)
	// Output:
	// [[2 1 0]
	//  [2 1 0]]
	// true
}

func ExampleArray_Roll() {
	a := xp.Arange(8, xp.Split(0).On(0, 1)).Eval()
	stats := xp.Measure(func() { fmt.Println(a.Roll(1, 0)) })
	fmt.Println(stats.Moved, "bytes")
	// Output:
	// [7 0 1 2 3 4 5 6]
	// 16 bytes
}

func ExampleArray_Pad() {
	for _, mode := range []string{"constant", "edge", "wrap", "reflect"} {
		fmt.Println(xp.Arange(1, 4).Pad(4, mode), mode)
	}
	// Output:
	// [0 0 0 0 1 2 3 0 0 0 0] constant
	// [1 1 1 1 1 2 3 3 3 3 3] edge
	// [3 1 2 3 1 2 3 1 2 3 1] wrap
	// [1 2 3 2 1 2 3 2 1 2 3] reflect
}

func ExampleArray_Tile() {
	fmt.Println(xp.Arange(1, 3).Tile(2, 2).Triu(1))
	// Output:
	// [[0 2 1 2]
	//  [0 0 1 2]]
}

func ExampleConcat() {
	parts := []*xp.Array{xp.Arange(2), xp.From([]float64{0.5, 1.5})}
	fmt.Println(xp.Concat(parts, 0))
	fmt.Println(xp.Stack(parts, 1))
	// Output:
	// [0.  1.  0.5 1.5]
	// [[0.  0.5]
	//  [1.  1.5]]
}

func ExampleArray_MapBlocks() {
	a := xp.Arange(6, xp.Split(0).On(0, 1))
	fmt.Println(a.MapBlocks(func(_ int, block *xp.Array) *xp.Array { return block.Flip() }))
	fmt.Println(a.MapBlocks(func(_ int, block *xp.Array) *xp.Array { return block.Max() }))
	// Output:
	// [2 1 0 5 4 3]
	// [2 5]
}

func ExampleArray_TakeAlong() {
	scores, labels := xp.From([][]int{{10, 30, 20}, {60, 40, 50}}), xp.From([]int{2, 0})
	fmt.Println(scores.TakeAlong(labels.ExpandDims(1), 1).Squeeze())
	// Output: [20 60]
}

func ExampleArray_Nonzero() {
	fmt.Println(xp.From([][]int{{0, 5, 0}, {7, 0, 9}}).Nonzero())
	// Output: [[0 1 1] [1 0 2]]
}
