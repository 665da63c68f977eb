// Deferred calls, labels and misuse in ranges over functions, and ranges that Go does not evaluate.
package main

import (
	"fmt"
	"slices"
)

func doubled() (n int) {
	for x := range slices.Values([]int{1, 2}) {
		defer func() { n = 2*n + x }()
	}
	return 1
}

func rescued() (text string) {
	for range slices.Values([]int{1}) {
		defer func() { text = fmt.Sprint("rescued from ", recover()) }()
	}
	panic("the end")
}

func stubborn(yield func(int) bool) {
	yield(1)
	yield(2)
}

func try(f func()) {
	defer func() { fmt.Println(recover()) }()
	f()
}

func main() {
	fmt.Println(doubled(), rescued())
outer:
	for i := range slices.Values([]int{1, 2, 3}) {
		for j := range slices.Values([]int{1, 2, 3}) {
			if j > i {
				continue outer
			}
			if i == 3 {
				break outer
			}
			fmt.Println(i, j)
		}
	}
	try(func() {
		for range stubborn {
			break
		}
	})
	var none *[2]int
	var rows [][3]int
	for i := range *none {
		for j := range rows[5] {
			fmt.Print(i, j, ";")
		}
	}
	try(func() {
		for range *func() *[2]int { return nil }() {
		}
	})
	try(func() {
		for _, x := range *none {
			fmt.Println(x)
		}
	})
}
