// A program waits for its tasks, and a failure that no Wait has returned gives it status 1.
// devices: 2
package main

import (
	"fmt"
	"time"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func main() {
	a := xp.Ones(2)
	xp.Spawn(func(*xp.Task) {
		time.Sleep(10 * time.Millisecond)
		fmt.Println("late") // want: late
		a.Add(xp.Ones(3)).Eval()
	}, xp.Out(a), xp.Named("sum"))
	xp.Spawn(func(*xp.Task) { fmt.Println("never") }, xp.In(a))
	// error: failure_at_the_end.go:17: task "sum" failed: Add: shapes .*; 1 task that depends on it did not run
}
