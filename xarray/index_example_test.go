package xarray_test

import (
	"fmt"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func ExampleArray_Take() {
	m := xp.Arange(6).Reshape(3, 2)
	fmt.Println(m.Take([]int{2, 0, -1}).Ints()) // rows
	fmt.Println(m.Take([]int{1}, 1).Ints())     // a column
	// Output:
	// [4 5 0 1 4 5]
	// [1 3 5]
}

func ExampleArray_Put() {
	a := xp.Zeros(5, xp.Int64)
	fmt.Println(a.Put([]int{4, 1, 4}, []int{7, 8, 9})) // of repeats, the last wins
	// Output: [0 8 0 0 9]
}

func ExampleArray_Filter() {
	a := xp.Arange(8)
	odd := a.Mod(2).Eq(1)
	fmt.Println(a.Filter(odd))
	fmt.Println(a.SetWhere(odd, 0))
	// Output:
	// [1 3 5 7]
	// [0 0 2 0 4 0 6 0]
}

// With one seed, samples and their labels are shuffled alike, whatever their layouts.
func ExampleArray_Shuffle() {
	labels := xp.Arange(100)
	samples := labels.Mul(10).Reshard(xp.Cyclic(0, 1))
	labels, samples = labels.Shuffle(xp.Seeded(1)), samples.Shuffle(xp.Seeded(1))
	fmt.Println("still in order:", xp.Equal(labels, xp.Arange(100)))
	fmt.Println("still in pairs:", xp.Equal(labels.Mul(10), samples))
	// Output:
	// still in order: false
	// still in pairs: true
}
