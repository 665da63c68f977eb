package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/xrepl-go/xrepl/internal/cpu/simd/emit"
)

func main() {
	for _, isa := range emit.ISAs {
		for _, key := range []key{{isa, "Int32", 4, false}, {isa, "Int64", 8, false}, {isa, "Float32", 4, true}, {isa, "Float64", 8, true}} {
			key.partition()
			key.pivot()
			for rows := 2; rows <= key.maxRows(); rows *= 2 {
				key.network(rows)
			}
			if key.float && isa == emit.AVX2 {
				key.plain()
			}
		}
	}
	Generate()
}

var tables = map[string]Mem{}

// table returns a pointer to 32-bit words, which it emits at the first call with that name.
func table(name string, words []uint32) Mem {
	if _, ok := tables[name]; !ok {
		tables[name] = GLOBL(name, RODATA|NOPTR)
		for i := 0; i < len(words); i += 2 {
			DATA(4*i, U64(uint64(words[i+1])<<32|uint64(words[i])))
		}
	}
	pointer := GP64()
	LEAQ(tables[name], pointer)
	return Mem{Base: pointer}
}
