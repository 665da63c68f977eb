// Loops, switches and jumps, with a variable for each iteration.
package main

import "fmt"

func sign(n int) {
	switch {
	case n < -1, n > 1:
		fmt.Print("far ")
		fallthrough
	case n != 0:
		fmt.Print("nonzero ")
	default:
		return
	}
}

func main() {
	var funcs []func() int
	for i := 0; i < 6; i++ {
		funcs = append(funcs, func() int { return i })
		i++
	}
	for _, f := range funcs {
		fmt.Print(f(), " ")
	}
	a, b, c := 1, 2, 3
	for range 4 {
		a, b, c = b, c, a
	}
	previous, current := 0, 0
	for current < 5 {
		previous, current = current, current+2
	}
	fmt.Println(a, b, c, previous, current)
outer:
	for i := range 4 {
		for j := range uint8(4) {
			if int(j) > i {
				continue outer
			} else if i == 3 {
				break outer
			}
			sign(i - int(j))
		}
	}
	n := 0
again:
	if n++; n < 3 {
		goto again
	}
	fmt.Println(n)
	for range 0 {
		fmt.Println("never")
	}
}
