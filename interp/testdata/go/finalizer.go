// A value is freed once its variable is dead, and its finalizer runs on a goroutine of its own.
package main

import (
	"fmt"
	"runtime"
)

func main() {
	freed := make(chan int)
	value := &[8]int{7}
	runtime.SetFinalizer(value, func(v *[8]int) { freed <- v[0] })
	runtime.GC()
	fmt.Println(<-freed)
}
