package xarray_test

import (
	"fmt"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func ExampleArray_Fetch() {
	a := xp.Arange(8, xp.On(0)).Fetch(1)
	fmt.Println(a.StateOn(0), a.StateOn(1))
	a.Set(0) // goes to the home, and makes the copy stale
	fmt.Println(a.StateOn(0), a.StateOn(1))
	// Output:
	// Shared Shared
	// Modified Invalid
}

// Evict parks an array in main memory, until an operation needs it again.
func ExampleArray_Evict() {
	a := xp.Arange(8, xp.On(0)).Evict(0)
	fmt.Println(a.StateOn(0), a.StateOn(xp.Host))
	fmt.Println(a.Sum().Int(), a.StateOn(0))
	// Output:
	// Invalid Modified
	// 28 Shared
}
