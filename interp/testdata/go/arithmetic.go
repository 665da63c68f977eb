// Operators wrap, round, shift and compare as in Go, for every size.
package main

import (
	"fmt"
	"math"
	"time"
)

type (
	celsius float32
	truth   bool
	grid    [2]any
	link    *int
)

func main() {
	var i8 int8 = 127
	var u8 uint8 = 3
	var u64 uint64 = math.MaxUint64
	least := math.MinInt64
	fmt.Println(i8+1, i8*i8, u8-4, -u8, ^u8, u64/3, u64%10, u64>>60, u64 > 5, least/-1, -7/int(u8), -7%int(u8))
	fmt.Println(i8<<1, i8>>u64, -i8>>70, u8<<i8, 1<<u8, u8&^1, int32(u8)<<30>>u8)
	zero := 0.0
	nan := zero / zero
	fmt.Println(-zero, 1/-zero, nan == nan, nan < 1, !(nan >= 1), min(nan, 1), max(-zero, zero), min("b", "a"), max(u8, 2, 9))
	var t celsius = 0.1
	var small truth = t < 1
	fmt.Println(t*3, t+16777216, small, !small && t > 0, 3*time.Second/2)
	c := complex64(complex(1, zero+2))
	fmt.Println(c*c, c/2, -c, real(c), imag(c), c == 1+2i)
	ch := make(chan int)
	var in <-chan int = ch
	n := 1
	var l link = &n
	fmt.Println(grid{1, "a"} == [2]any{1, "a"}, ch == in, l == &n, any(n) == 1, any(u8) == 3, struct{ a, _ int }{1, 2} == struct{ a, _ int }{1, 3})
}
