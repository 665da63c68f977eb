// Assertions, type switches and calls through interfaces, with unexported methods too.
package main

import (
	"fmt"
	"io"
)

type shape interface {
	area() float64
	grow(by ...float64) shape
}

type square struct{ side float64 }

func (s square) area() float64            { return s.side * s.side }
func (s square) grow(by ...float64) shape { return square{s.side + by[0]} }

type labelled struct {
	shape
	label string
}

type problem error

func main() {
	var none *square
	var p problem = io.EOF
	for _, x := range []any{nil, 1, square{2}, &square{3}, labelled{square{1}, "a"}, p, []square{}} {
		switch x := x.(type) {
		case nil, int:
			fmt.Println("plain", x)
		case square:
			fmt.Println("square", x.side)
		case shape:
			fmt.Println("shape", x.grow(1).area())
		case error:
			fmt.Println("error", x, x == io.EOF)
		default:
			fmt.Printf("%T\n", x)
		}
		s, ok := x.(square)
		fmt.Println(s, ok)
	}
	fmt.Println(shape(none) == nil, shape(square{1}) == square{1})
}
