// Deferred calls take their arguments early, change results, and recover only when called directly.
package main

import (
	"errors"
	"fmt"
)

type guard struct{ name string }

func (g guard) catch() { fmt.Println(g.name, recover()) }

func divide(a, b int) (q int, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			q, err = -1, fmt.Errorf("caught: %v", cause)
		}
	}()
	return a / b, nil
}

func unnamed() int {
	defer func() { recover() }()
	panic("lost")
}

func nested() {
	var catcher interface{ catch() } = &guard{"interface"}
	defer catcher.catch()
	defer func() {
		func() { fmt.Println("too deep:", recover()) }()
		panic(errors.New("second"))
	}()
	panic("first")
}

func deferredRecover() {
	bound := guard{"outer"}.catch
	defer bound()
	defer func() {
		defer guard{"inner"}.catch()
		defer recover()
		panic(3)
	}()
	panic(2)
}

func main() {
	for i := range 2 {
		n := i
		defer fmt.Println("deferred", n)
		n = 9
	}
	fmt.Println(divide(1, 0))
	fmt.Println(divide(4, 2))
	fmt.Println(unnamed(), recover())
	nested()
	deferredRecover()
}
