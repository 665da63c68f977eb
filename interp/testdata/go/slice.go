// Slices share and grow as in Go, and the built-in functions work on them.
package main

import "fmt"

func count(items ...int) (int, bool) { return len(items), items == nil }

func main() {
	var v []int
	for i := range 40 {
		v = append(v, i)
	}
	window := v[2:4:5]
	window = append(window, -1)
	window = append(window, -2)
	window[0] = -3
	fmt.Println(v[:7], window, copy(v, v[3:6]), v[:4])
	clear(v[:2])
	bytes := make([]byte, 3)
	fmt.Println(v[:3], copy(bytes, "hello"), append(bytes, "!"...), "hello"[1:3])
	fmt.Println(count())
	fmt.Println(count([]int{}...))
}
