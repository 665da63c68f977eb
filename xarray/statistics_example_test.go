package xarray_test

import (
	"fmt"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// The rows lie on different devices, so the sums of the columns are contributions until something needs their value.
func ExampleArray_Sum() {
	m := xp.Arange(12).Reshape(4, 3)
	rows, columns := m.Sum(1), m.Sum(0)
	fmt.Println(rows.Ints(), rows.Mode())
	fmt.Println(columns.Ints(), columns.Mode())
	fmt.Println(m.Sum().Int())
	// Output:
	// [3 12 21 30] replica
	// [18 22 26] sum
	// 66
}

// KeepDims lets a reduction broadcast against its operand.
func ExampleArray_Mean() {
	m := xp.From([][]float64{{1, 3}, {10, 20}})
	fmt.Println(m.Sub(m.Mean(1, xp.KeepDims)).Float64s())
	// Output: [-1 1 -5 5]
}

func ExampleArray_Std() {
	m := xp.From([][]float64{{1, 1e9}, {5, 1e9 + 1}})
	fmt.Println(m.Std(0).Float64s(), m.Var(0).Float64s())
	// Output: [2 0.5] [4 0.25]
}

func ExampleArray_ArgMax() {
	m := xp.From([][]int{{0, 7, 7}, {9, 2, 9}})
	fmt.Println(m.ArgMax().Int(), m.ArgMax(1).Ints())
	// Output: 3 [1 0]
}

func ExampleArray_CumSum() {
	m := xp.From([][]int{{1, 2}, {3, 4}})
	fmt.Println(m.CumSum().Ints(), m.CumSum(0).Ints())
	// Output: [1 3 6 10] [1 2 4 6]
}

// The mean of the points with each label, as in a round of k-means.
func ExampleArray_AddAt() {
	points, labels := xp.From([]float64{1, 10, 3, 20}), xp.From([]int{0, 1, 0, 1})
	sums := xp.Zeros(2, xp.Replicated()).AddAt(labels, points)
	fmt.Println(sums.Div(labels.BinCount(2)).Float64s())
	// Output: [2 15]
}

func ExampleArray_Histogram() {
	fmt.Println(xp.From([]float64{-1, 0, 0.5, 1, 2}).Histogram(2, 0, 2).Ints())
	// Output: [2 2]
}
