package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/xrepl-go/xrepl/internal/cpu/simd/emit"
)

func main() {
	emit.AVX2.Routine("pack", "func(words *uint64, bools *byte, n int) (count int)", pack)
	for _, size := range []int{4, 8} {
		emit.AVX2.Routine(fmt.Sprint("select", size), "func(out, in *byte, words, orders *uint64, n, limit int) (done, count int)",
			func() { selectElements(size) })
	}
	build.Generate()
}

// pack makes n words, which is more than zero.
func pack() {
	words, bools, n := emit.Argument("words"), emit.Argument("bools"), emit.Argument("n")
	count, zero, equal := build.GP64(), build.YMM(), build.YMM()
	build.XORL(count.As32(), count.As32())
	build.VPXOR(zero, zero, zero)
	build.Label("word")
	for half := range 2 {
		bits := build.GP64()
		build.VPCMPEQB(emit.At(bools, 32*half), zero, equal)
		build.VPMOVMSKB(equal, bits.As32())
		build.NOTL(bits.As32())
		build.MOVL(bits.As32(), emit.At(words, 4*half))
		build.POPCNTL(bits.As32(), bits.As32())
		build.ADDQ(bits, count)
	}
	build.ADDQ(operand.Imm(64), bools)
	build.ADDQ(operand.Imm(8), words)
	build.DECQ(n)
	build.JNZ(operand.LabelRef("word"))
	build.Store(count, build.Return("count"))
}

// selectElements serves n words, which is more than zero, or stops after the one that takes the count beyond the limit.
// A word may write over all 64 elements from the count on.
func selectElements(size int) {
	const ahead = 2048 // bytes
	out, in, words, orders := emit.Argument("out"), emit.Argument("in"), emit.Argument("words"), emit.Argument("orders")
	n, limit, lanes := emit.Argument("n"), emit.Argument("limit"), 32/size
	done, count, word := build.GP64(), build.GP64(), build.GP64()
	build.XORL(done.As32(), done.As32())
	build.XORL(count.As32(), count.As32())
	build.Label("word")
	build.MOVQ(operand.Mem{Base: words, Index: done, Scale: 8}, word)
	build.TESTQ(word, word)
	build.JZ(operand.LabelRef("next"))
	for offset := 0; offset < 64*size; offset += 32 {
		if offset%64 == 0 {
			build.PREFETCHT0(emit.At(in, offset+ahead))
		}
		bits, vector := build.GP64(), build.YMM()
		build.MOVL(word.As32(), bits.As32())
		build.ANDL(operand.U32(1<<lanes-1), bits.As32())
		build.SHRQ(operand.U8(lanes), word)
		build.VPMOVZXBD(operand.Mem{Base: orders, Index: bits, Scale: 8}, vector)
		build.VPERMD(emit.At(in, offset), vector, vector)
		build.VMOVDQU(vector, operand.Mem{Base: out, Index: count, Scale: uint8(size)})
		build.POPCNTL(bits.As32(), bits.As32())
		build.ADDQ(bits, count)
	}
	build.Label("next")
	build.ADDQ(operand.U32(64*size), in)
	build.INCQ(done)
	build.CMPQ(count, limit)
	build.JG(operand.LabelRef("end"))
	build.CMPQ(done, n)
	build.JL(operand.LabelRef("word"))
	build.Label("end")
	build.Store(done, build.Return("done"))
	build.Store(count, build.Return("count"))
}
