package main

import (
	"github.com/mmcloughlin/avo/build"

	"github.com/xrepl-go/xrepl/internal/cpu/simd/emit"
)

func main() {
	for _, isa := range emit.ISAs {
		for _, p := range []precision{{isa, "Single", 4}, {isa, "Double", 8}} {
			for _, radix := range []int{2, 3, 4, 5, 7, 8} {
				p.pass(radix)
			}
			p.fold()
			p.combine()
			p.scale()
			if isa == emit.AVX2 {
				p.multiply()
				p.untangle()
				p.copy()
				p.transpose()
			}
		}
	}
	build.Generate()
}
