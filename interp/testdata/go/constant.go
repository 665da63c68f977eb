// Constants are folded exactly, and rounded once.
package main

import (
	"fmt"
	"math"
	"os"
)

const (
	kb = 1 << (10 * (iota + 1))
	mb
	huge = 1 << 100
)

func main() {
	var half float64 = 1 / 2
	var single float32 = 1.00000017881393432617187499
	fmt.Println(half, 1/2.0, -0.0, kb, mb, huge>>98, float64(huge), single, 'a'+1, len([3]int{}), uint64(math.MaxUint64), 2i*2i)
	fmt.Println(os.ModeDir|0o755, "a"+"b" < "b")
}
