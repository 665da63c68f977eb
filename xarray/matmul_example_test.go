package xarray_test

import (
	"fmt"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func ExampleArray_MatMul() {
	m, v := xp.Arange(6).Reshape(2, 3), xp.From([]int{1, 0, -1})
	fmt.Println(m.MatMul(m.T()).Ints(), m.MatMul(v).Ints(), v.MatMul(v).Int())
	// Output: [5 14 14 50] [-2 -2] 2
}

// A layer split by columns feeds one split by rows. Nothing moves until the sum is needed.
func ExampleArray_MatMul_tensorParallel() {
	x := xp.Ones(2, 8, xp.Replicated())
	up, down := xp.Ones(8, 32, xp.Split(1)), xp.Ones(32, 8, xp.Split(0))
	var y *xp.Array
	s := xp.Measure(func() { y = x.MatMul(up).MatMul(down) })
	fmt.Println(y.Mode(), s.Moved, y.At(0, 0))
	// Output: sum 0 256
}
