// The names of generic and local types, and the faults of make.
package main

import (
	"fmt"
	"math/big"
)

type box[T any] struct{ item T }

func local[T any]() (any, any) {
	type inner struct{ item T }
	type twice[U any] struct{}
	return inner{}, twice[inner]{}
}

func fault(length int) (text any) {
	defer func() { text = recover() }()
	return make([]int, length, 2)
}

func main() {
	type point struct{}
	a, b := local[string]()
	fmt.Printf("%T %T %T %T\n", a, b, box[[]point]{}, box[*big.Int]{})
	fmt.Println(fault(-1), fault(3))
}
