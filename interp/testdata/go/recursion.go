// Deep recursion, through each kind of call.
package main

import "fmt"

type list interface{ length() int }

type (
	empty struct{}
	pair  struct{ rest list }
)

func (empty) length() int  { return 0 }
func (p pair) length() int { return 1 + p.rest.length() }

func sum(n int) int {
	if n == 0 {
		return 0
	}
	return n + sum(n-1)
}

func main() {
	const depth = 100_000
	var l list = empty{}
	var build func(int)
	build = func(n int) {
		if n > 0 {
			build(n - 1)
			l = pair{l}
		}
	}
	build(depth)
	fmt.Println(sum(depth), l.length())
}
