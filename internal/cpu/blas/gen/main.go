package main

import (
	"fmt"
	"math/bits"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/xrepl-go/xrepl/internal/cpu/simd/emit"
)

func main() {
	ones = GLOBL("ones", RODATA|NOPTR)
	for i := range 8 {
		DATA(8*i, I64(i/4-1))
	}
	for _, isa := range emit.ISAs {
		for _, p := range []precision{{isa, "Single", 4}, {isa, "Double", 8}} {
			tallest := 6
			if isa == emit.AVX512 {
				tallest = 12
			} else {
				p.dots()
				p.transpose()
			}
			for _, rows := range []int{1, 2, 4} {
				p.tiles(rows, 1)
				p.tiles(rows, 2)
			}
			p.pack()
			p.tiles(8, 1)
			p.tiles(tallest, 2)
		}
	}
	Generate()
}

// ones is a vector of AVX2 with all bits set, and then one with none.
var ones Mem

// precision is a type of float in the vectors of one instruction set.
type precision struct {
	emit.ISA
	name string
	size int
}

// routine emits a function in whose signature F stands for the type of float.
func (p precision) routine(name, signature string, body func()) {
	p.Routine(name+p.name, strings.ReplaceAll(signature, "F", fmt.Sprint("float", 8*p.size)), body)
}

func (p precision) pick(single, double func(...Op)) func(...Op) {
	if p.size == 4 {
		return single
	}
	return double
}

// bytes loads an argument that counts floats, as bytes.
func (p precision) bytes(name string) reg.Register {
	r := emit.Argument(name)
	SHLQ(U8(bits.TrailingZeros(uint(p.size))), r)
	return r
}

func (p precision) zero() reg.VecVirtual {
	v := p.Vector()
	VXORPS(v, v, v)
	return v
}

// mask returns the one with which AVX2 moves only so many bytes.
func mask(bytes reg.Register) reg.VecVirtual {
	from, v := GP64(), YMM()
	LEAQ(ones.Offset(emit.AVX2.Bytes), from)
	SUBQ(bytes, from)
	VMOVUPS(Mem{Base: from}, v)
	return v
}
