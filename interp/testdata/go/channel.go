// Channels, select and goroutines.
package main

import (
	"fmt"
	"runtime"
	"sync"
)

func main() {
	ch := make(chan int, 4)
	var box struct{ n int }
	v := make([]int, 2)
	ch <- 1
	ch <- 2
	v[1], box.n = <-ch, <-ch
	select {
	case n := <-ch:
		fmt.Println("unexpected", n)
	default:
		fmt.Println(v, box)
	}
	var never chan string
	select {
	case s, ok := <-never:
		fmt.Println(s, ok)
	case ch <- 3:
	}
	close(ch)
	for range 2 {
		n, ok := <-ch
		fmt.Println(n, ok)
	}
	var group sync.WaitGroup
	squares := make([]int, 4)
	for i := range squares {
		group.Go(func() { squares[i] = i * i })
	}
	group.Add(1)
	go func() {
		defer group.Done()
		runtime.Goexit()
		fmt.Println("never")
	}()
	group.Wait()
	fmt.Println(squares)
}
