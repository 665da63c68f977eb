// Ranges over strings, maps, arrays and functions.
package main

import (
	"fmt"
	"iter"
	"strings"
)

func squares(yield func(int, int) bool) {
	defer fmt.Println("producer done")
	for i := 1; yield(i, i*i); i++ {
	}
}

func find(limit int) int {
	for i, square := range squares {
		defer fmt.Print("deferred ", i, "\n")
		if square > limit {
			return i
		}
	}
	return -1
}

func main() {
	for i, r := range "aé\xff" {
		fmt.Print(i, ":", r, " ")
	}
	total := 0
	for _, v := range map[string]int{"a": 1, "b": 2} {
		total += v
	}
	array := [3]int{1, 2, 3}
	for i, v := range array {
		array[2] = 10 * i
		total += v
	}
	fmt.Println(total, find(3))
	next, stop := iter.Pull(strings.SplitSeq("a,b", ","))
	defer stop()
	for range 3 {
		fmt.Println(next())
	}
}
