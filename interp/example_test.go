package interp_test

import (
	"fmt"
	"os"

	"github.com/xrepl-go/xrepl/interp"
)

// Cells share their names, and an error leaves the session as it was.
func ExampleNewSession() {
	s := interp.NewSession(interp.Options{Stdout: os.Stdout})
	for _, cell := range []string{"a := xp.Arange(20);", "a.Add(xp.Ones(3))", "a.Sum().Int()"} {
		if err := s.Execute(cell); err != nil {
			fmt.Println(err)
		}
	}
	// Output:
	// In[2]:1: Add: shapes [20] and [3] do not broadcast
	// Out[3]: 190
}

func ExampleSession_RunScript() {
	s := interp.NewSession(interp.Options{Stdout: os.Stdout})
	script := `
a := xp.Arange(5)
fmt.Println(os.Args[1], a[1:]*a[:-1])
`
	if err := s.RunScript("products.go", []byte(script), []string{"products:"}); err != nil {
		fmt.Println(err)
	}
	// Output: products: [ 0  2  6 12]
}

// A front end reads lines until the cell is complete.
func ExampleIncomplete() {
	fmt.Println(interp.Incomplete("for i := range 3 {"), interp.Incomplete("for i := range 3 {}"))
	// Output: true false
}
