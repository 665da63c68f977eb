package xarray_test

import (
	"fmt"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func ExampleArray_Sort() {
	a := xp.From([][]int{{3, 1, 2}, {0, 5, 0}})
	fmt.Println(a.Sort().Ints(), a.Sort(0).Ints(), a.ArgSort().Ints())
	// Output: [1 2 3 0 0 5] [0 1 0 3 5 2] [1 2 0 0 2 1]
}

func ExampleArray_TopK() {
	fmt.Println(xp.From([]int{4, 9, 1, 9, 5}).TopK(3))
	// Output: [9 9 5] [1 3 4]
}

func ExampleArray_SearchSorted() {
	a := xp.From([]int{30, 10, 20, 10})
	distinct := a.Unique()
	fmt.Println(distinct, distinct.SearchSorted(a))
	// Output: [10 20 30] [2 0 1 0]
}

func ExampleArray_Quantile() {
	a := xp.From([]int{7, 1, 3, 5})
	fmt.Println(a.Median(), a.Quantile(0.25))
	// Output: 4.0 2.5
}
