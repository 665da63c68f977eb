package xarray_test

import (
	"fmt"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// Dimensions, a dtype and a layout come in any order.
func ExampleZeros() {
	a := xp.Zeros(2, 8, xp.Float32, xp.Split(1))
	b := xp.Ones(xp.Like(a), xp.Int32)
	fmt.Println(a.Shape(), a.DType(), a.Layout())
	fmt.Println(b.Shape(), b.DType(), b.Layout())
	// Output:
	// [2 8] float32 split(1)
	// [2 8] int32 split(1)
}

func ExampleFrom() {
	m := xp.From([][]int{{1, 2, 3}, {4, 5, 6}}, xp.Float32, xp.On(2))
	fmt.Println(m.Shape(), m.Layout(), m.Float32s())
	// Output: [2 3] on(2) [1 2 3 4 5 6]
}

func ExampleArange() {
	fmt.Println(xp.Arange(4), xp.Arange(10, 0, -3), xp.Arange(0, 1, 0.25).Float64s())
	// Output: [0 1 2 3] [10  7  4  1] [0 0.25 0.5 0.75]
}

// With a seed, the values do not depend on the layout.
func ExampleRand() {
	split, whole := xp.Rand(100, xp.Seeded(7)), xp.Rand(100, xp.Seeded(7), xp.On(0))
	fmt.Println(xp.Equal(split, whole))
	// Output: true
}
