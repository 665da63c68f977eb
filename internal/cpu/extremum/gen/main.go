package main

import (
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/xrepl-go/xrepl/internal/cpu/simd/emit"
)

const vectorBytes = 32

// Predicates of comparisons. The last two hold for a NaN.
const equal, unordered, ordered, notBelowOrAt, notAboveOrAt = 0, 3, 7, 0x16, 0x19

// ones is a vector with no bits set, and then one with all.
var ones Mem

func main() {
	ones = GLOBL("ones", RODATA|NOPTR)
	for i := range 8 {
		DATA(8*i, I64(-i/4))
	}
	for _, f := range []finder{{name: "Int32", size: 4}, {name: "Int64", size: 8}, {name: "Float32", size: 4, float: true}, {name: "Float64", size: 8, float: true}} {
		for _, f.greatest = range []bool{false, true} {
			f.rows()
			f.columns()
		}
	}
	Generate()
}

type finder struct {
	name            string
	size            int
	float, greatest bool
}

type vector = reg.VecVirtual

func (f finder) routine(name, signature string, body func()) {
	name += map[bool]string{false: "Least", true: "Greatest"}[f.greatest] + f.name
	emit.AVX2.Routine(name, strings.ReplaceAll(signature, "T", strings.ToLower(f.name)), body)
}

// apply returns the result of the instruction for elements of 4 bytes, or of that for 8.
func (f finder) apply(four, eight func(...Op), operands ...Op) vector {
	v, op := YMM(), four
	if f.size == 8 {
		op = eight
	}
	op(append(operands, v)...)
	return v
}

func (f finder) load(from Mem) vector { return f.apply(VMOVUPS, VMOVUPS, from) }

func (f finder) compare(predicate uint8, a, b vector) vector {
	return f.apply(VCMPPS, VCMPPD, U8(predicate), b, a)
}

// beats returns where v is beyond best, or either is NaN.
func (f finder) beats(v, best vector) vector {
	switch {
	case f.float && f.greatest:
		return f.compare(notBelowOrAt, v, best)
	case f.float:
		return f.compare(notAboveOrAt, v, best)
	case f.greatest:
		return f.apply(VPCMPGTD, VPCMPGTQ, best, v)
	}
	return f.apply(VPCMPGTD, VPCMPGTQ, v, best)
}

// improve sets best to the extreme of it and v. Where one is NaN, it may be either.
func (f finder) improve(best, v vector) {
	if !f.float && f.size == 8 {
		VBLENDVPD(f.beats(v, best), v, best, best)
		return
	}
	ops := map[string][2]func(...Op){"Int32": {VPMINSD, VPMAXSD}, "Float32": {VMINPS, VMAXPS}, "Float64": {VMINPD, VMAXPD}}[f.name]
	if f.greatest {
		ops[1](v, best, best)
	} else {
		ops[0](v, best, best)
	}
}

// spread fills a vector with its extreme.
func (f finder) spread(best vector) {
	other := YMM()
	VPERM2F128(U8(1), best, best, other)
	f.improve(best, other)
	for _, order := range []U8{0x4e, 0xb1}[:8/f.size] {
		f.improve(best, f.apply(VPSHUFD, VPSHUFD, order, best))
	}
}

// firstOf returns the offset in bytes of a mask's first lane, and sets the carry if it has none.
func firstOf(mask vector) reg.GPVirtual {
	at := GP64()
	VPMOVMSKB(mask, at.As32())
	TZCNTL(at.As32(), at.As32())
	return at
}

// hits returns where v is the extreme, which is NaN if any element is.
func (f finder) hits(v, best vector) vector {
	if !f.float {
		return f.apply(VPCMPEQD, VPCMPEQQ, v, best)
	}
	return f.apply(VORPS, VORPS, f.compare(equal, v, best), f.compare(unordered, v, v))
}

// rows emits the routine that finds each line's extreme, and then, from the line's end, where it lies.
func (f finder) rows() {
	f.routine("rows", "func(out *int64, in *T, lines, length int)", func() {
		out, in, lines, bytes, last := emit.Argument("out"), emit.Argument("in"), emit.Argument("lines"), emit.Argument("length"), GP64()
		SHLQ(U8(f.size/4+1), bytes)
		eachLine := func(label string, find func() reg.Register) {
			Label(label)
			at := find()
			SHRQ(U8(f.size/4+1), at)
			MOVQ(at, Mem{Base: out})
			ADDQ(U8(8), out)
			ADDQ(bytes, in)
			DECQ(lines)
			JNE(LabelRef(label))
		}
		MOVQ(bytes, last)
		SUBQ(U8(vectorBytes), last)
		JGT(LabelRef("long"))
		from := GP64()
		LEAQ(ones, from)
		SUBQ(last, from)
		beyond := f.load(Mem{Base: from})
		eachLine("short", func() reg.Register {
			v, best := f.load(Mem{Base: in}), YMM()
			VBLENDVPS(beyond, f.apply(VBROADCASTSS, VBROADCASTSD, Mem{Base: in}), v, v)
			VMOVUPS(v, best)
			f.conclude("shortKnown", best, f.nans(v))
			return firstOf(f.hits(v, best))
		})
		JMP(LabelRef("done"))
		eachLine("long", func() reg.Register { return f.inLongLine(in, last) })
		Label("done")
	})
}

func (f finder) nans(v vector) vector {
	if !f.float {
		return nil
	}
	return f.compare(unordered, v, v)
}

// conclude fills best with the line's extreme.
func (f finder) conclude(label string, best, nans vector) {
	if f.spread(best); f.float {
		VPTEST(nans, nans)
		JEQ(LabelRef(label))
		VPCMPEQD(best, best, best)
		Label(label)
	}
}

// inLongLine returns the offset of the first extreme. last is that of the line's last vector, which may overlap another.
func (f finder) inLongLine(in, last reg.Register) reg.Register {
	backwards := func(label string, visit func(v vector, offset reg.Register)) {
		offset := GP64()
		MOVQ(last, offset)
		Label(label)
		visit(f.load(Mem{Base: in, Index: offset, Scale: 1}), offset)
		SUBQ(U8(vectorBytes), offset)
		JGT(LabelRef(label))
		XORQ(offset, offset)
		visit(f.load(Mem{Base: in}), offset)
	}
	best, first := f.load(Mem{Base: in}), GP64()
	nans := f.nans(best)
	backwards("value", func(v vector, _ reg.Register) {
		if f.improve(best, v); f.float {
			VORPS(f.nans(v), nans, nans)
		}
	})
	f.conclude("longKnown", best, nans)
	XORQ(first, first)
	backwards("place", func(v vector, offset reg.Register) {
		at := firstOf(f.hits(v, best))
		LEAQ(Mem{Base: at, Index: offset, Scale: 1}, at)
		CMOVQCC(at, first)
	})
	return first
}

// columns emits the routine that gives each line a lane. The last vector of lines may overlap the one before it.
func (f finder) columns() {
	f.routine("columns", "func(out *int64, in *T, lines, length, stride int)", func() {
		out, in, lines, stride := emit.Argument("out"), emit.Argument("in"), emit.Argument("lines"), emit.Argument("stride")
		column, last, minusOne, lanes := GP64(), GP64(), YMM(), vectorBytes/f.size
		SHLQ(U8(f.size/4+1), stride)
		XORQ(column, column)
		LEAQ(emit.At(lines, -lanes), last)
		VPCMPEQD(minusOne, minusOne, minusOne)
		Label("vector")
		CMPQ(column, last)
		CMOVQGT(last, column)
		row, left := GP64(), emit.Argument("length")
		LEAQ(Mem{Base: in, Index: column, Scale: uint8(f.size)}, row)
		best, first, index := f.load(Mem{Base: row}), f.load(ones), f.load(ones)
		Label("row")
		v := f.load(Mem{Base: row})
		PREFETCHT0(emit.At(row, 4*vectorBytes))
		wins := f.beats(v, best)
		if f.float {
			VANDPS(f.compare(ordered, best, best), wins, wins)
		}
		VBLENDVPS(wins, v, best, best)
		VBLENDVPS(wins, index, first, first)
		VMOVUPS(f.apply(VPSUBD, VPSUBQ, minusOne, index), index)
		ADDQ(stride, row)
		DECQ(left)
		JNE(LabelRef("row"))
		to := Mem{Base: out, Index: column, Scale: 8}
		if f.size == 8 {
			VMOVUPS(first, to)
		} else {
			VMOVUPS(f.apply(VPMOVZXDQ, nil, first.AsX()), to)
			VEXTRACTI128(U8(1), first, first.AsX())
			VMOVUPS(f.apply(VPMOVZXDQ, nil, first.AsX()), to.Offset(vectorBytes))
		}
		ADDQ(U8(lanes), column)
		CMPQ(column, lines)
		JLT(LabelRef("vector"))
	})
}
