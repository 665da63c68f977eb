package xarray_test

import (
	"fmt"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// The examples run on four devices.

// Elementwise operations fuse into one kernel for each block, and devices fetch the halos that they lack.
func Example() {
	a := xp.Arange(8).Eval()
	var middles *xp.Array
	s := xp.Measure(func() { middles = a.Slice("1:").Add(a.Slice(":-1")).Div(2) })
	fmt.Println(middles)
	fmt.Println(s.Kernels, "kernels,", s.Moved, "bytes moved")
	// Output:
	// [0.5 1.5 2.5 3.5 4.5 5.5 6.5]
	// 4 kernels, 24 bytes moved
}

func ExampleArray_Blocks() {
	a := xp.Arange(10, xp.Int32).Eval()
	for _, b := range a.Blocks() {
		fmt.Println(b.Device, b.Index, b.Bytes, b.State)
	}
	// Output:
	// 0 0:3 12 Modified
	// 1 3:6 12 Modified
	// 2 6:8 8 Modified
	// 3 8:10 8 Modified
}

func ExampleArray_Slice() {
	m := xp.Arange(12).Reshape(3, 4)
	m.Slice("1:, ::2").Set(-1)
	fmt.Println(m)
	// Output:
	// [[ 0  1  2  3]
	//  [-1  5 -1  7]
	//  [-1  9 -1 11]]
}

func ExampleArray_Reshard() {
	rows := xp.Zeros(8, 8, xp.Float32).Eval()
	s := xp.Measure(func() { rows.Reshard(xp.Split(1)) })
	fmt.Println(s.Moved, "of", rows.Bytes(), "bytes in", len(s.Transfers), "transfers")
	// Output: 192 of 256 bytes in 12 transfers
}

func ExampleMeasure() {
	a := xp.Arange(20, xp.Int32).Eval()
	differences := func() { a.Slice("1:").Sub(a.Slice(":-1")) }
	fmt.Println(xp.Measure(differences).Moved, "bytes of halos")
	fmt.Println(xp.Measure(differences).Moved, "once they are Shared")
	// Output:
	// 12 bytes of halos
	// 0 once they are Shared
}

func ExampleTry() {
	fmt.Println(xp.Try(func() { xp.Ones(3).Add(xp.Ones(4)) }))
	// Output: Add: shapes [3] and [4] do not broadcast
}
