package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/xrepl-go/xrepl/internal/cpu/simd/emit"
)

func main() {
	const signature = "func(out, in, next *float32, lines int, total float64) float64"
	emit.AVX2.Routine("total", "func(sums *float64, values *float32, lines int)", total)
	emit.AVX2.Routine("run", signature, func() { run(func(from, to operand.Op) { build.VMOVUPS(from, to) }) })
	emit.AVX2.Routine("runBypassing", signature, func() {
		run(build.VMOVNTPS)
		build.SFENCE()
	})
	build.Generate()
}

// eachLine repeats a body for each line, and moves the pointers on.
func eachLine(body func(), pointers ...reg.Register) {
	lines := emit.Argument("lines")
	build.Label("line")
	body()
	for _, pointer := range pointers {
		build.ADDQ(operand.Imm(64), pointer)
	}
	build.DECQ(lines)
	build.JNZ(operand.LabelRef("line"))
}

// total adds each value to the one of 16 sums that has its place in a line.
func total() {
	memory, values := emit.Argument("sums"), emit.Argument("values")
	var sums [4]reg.VecVirtual
	for i := range sums {
		sums[i] = build.YMM()
		build.VMOVUPD(emit.At(memory, 32*i), sums[i])
	}
	eachLine(func() {
		for i, sum := range sums {
			wide := build.YMM()
			build.VCVTPS2PD(emit.At(values, 16*i), wide)
			build.VADDPD(wide, sum, sum)
		}
	}, values)
	for i, sum := range sums {
		build.VMOVUPD(sum, emit.At(memory, 32*i))
	}
}

// run scans each four values among themselves, so that only one addition for each four waits for the total.
func run(store func(from, to operand.Op)) {
	out, in, next := emit.Argument("out"), emit.Argument("in"), emit.Argument("next")
	total, nothing := build.YMM(), build.YMM()
	build.Load(build.Param("total"), total.AsX())
	build.VBROADCASTSD(total.AsX(), total)
	build.VPCMPEQD(nothing, nothing, nothing)
	build.VPSLLQ(operand.Imm(63), nothing, nothing) // -0
	eachLine(func() {
		build.PREFETCHT1(emit.At(next, 0))
		for offset := 0; offset < 64; offset += 16 {
			sums, pairs, swapped, term := build.YMM(), build.YMM(), build.YMM(), build.YMM()
			build.VCVTPS2PD(emit.At(in, offset), sums)              // a, b, c, d
			build.VUNPCKLPD(sums, nothing, term)                    // -0, a, -0, c
			build.VADDPD(term, sums, sums)                          // a, a+b, c, c+d
			build.VUNPCKHPD(sums, sums, pairs)                      // a+b, a+b, c+d, c+d
			build.VPERM2F128(operand.Imm(1), pairs, pairs, swapped) // c+d, c+d, a+b, a+b
			build.VBLENDPD(operand.Imm(3), nothing, swapped, term)  // -0, -0, a+b, a+b
			build.VADDPD(term, sums, sums)
			build.VADDPD(total, sums, sums)
			build.VCVTPD2PSY(sums, sums.AsX())
			store(sums.AsX(), emit.At(out, offset))
			build.VADDPD(swapped, pairs, pairs)
			build.VADDPD(pairs, total, total)
		}
	}, out, in, next)
	build.Store(total.AsX(), build.ReturnIndex(0))
}
