package main

import (
	"math"
	"math/big"
)

// pow is for float32s in lanes of float64. It declines the special cases of C.
func pow(l lane, x, y *node) routine {
	exponent := log(l, l.abs(x)).mul(y)
	special := choose(l.abs(y).is(less, l.number(0x1p50)), exponent, l.number(math.NaN()))
	return signedPower(l, x, y, special.is(unequal, special), exp(l, exponent))
}

// widePow is for float64s, whose y·log(x) needs more bits than a lane has. It declines operands that are not finite,
// and results that may be neither normal floats nor powers of zero.
func widePow(l lane, x, y *node) routine {
	exponent, zero := wideLog(l, l.abs(x)).times(y), l.number(0)
	x = again(x)
	reach := choose(x.is(equal, zero), zero, l.abs(exponent.high)).add(l.abs(y).mul(l.number(0x1p-40))).add(x.sub(x))
	special := l.number(708).is(less, reach.lesser(l.number(709))) // also where reach is NaN
	size := wideExp(l, exponent)
	ofZero := choose(y.is(less, zero), l.number(math.Inf(1)), choose(y.is(equal, zero), l.number(1), zero))
	return signedPower(l, x, y, special, choose(again(x).is(equal, zero), ofZero, size))
}

// signedPower finishes a power from that of x's absolute value, for y below 2^50. It gives a square the bits of a product.
func signedPower(l lane, x, y, special, size *node) routine {
	x = again(x)
	zero, rounder := l.number(0), l.number(l.rounder())
	parity := y.add(rounder)
	whole := parity.sub(rounder).is(equal, y)
	unless := []*node{special, choose(whole, zero, x).is(less, zero)}
	power := size.or(choose(whole, x, zero).and(parity.left(l.width() - 1)))
	return routine{lane: l, unless: unless, result: choose(y.is(equal, l.number(2)), x.mul(x), power)}
}

// again loads an operand anew, which spares a register in between.
func again(x *node) *node { return input(x.index, x.dtype) }

// wide is the unevaluated sum of two floats, of which low is about the last place of high.
type wide struct{ high, low *node }

// exactSum needs x to be zero, or at least as large as y.
func exactSum(x, y *node) wide {
	sum := x.add(y)
	return wide{sum, x.sub(sum).add(y)}
}

func (a wide) times(y *node) wide {
	product := a.high.mul(y)
	return wide{product, fma(a.low, y, fms(a.high, y, product))}
}

// wideLog has about 64 bits. It sums 2s + s³·(2/3 + s²·…), and adds what the rounding of s has lost times the derivative.
func wideLog(l lane, x *node) wide {
	f, n := splitLog(l, x)
	divisor := exactSum(l.number(2), f)
	s := f.div(divisor.high)
	remainder := fnma(s, divisor.low, fnma(s, divisor.high, f))
	lost, z := fnma(remainder, s, remainder), s.mul(s)
	lost = fma(fma(z, z, z), lost, lost)
	tail := seriesOf(func(k int64) *big.Rat { return big.NewRat(2, 2*k+5) }).economized(8, 0, 30).at(l, z)
	twoThirds := l.parts("2/3")
	factor := fma(z, tail, twoThirds[0])
	lost = fma(fma(z, tail, twoThirds[0].sub(factor)).add(twoThirds[1]).mul(z), s, lost)
	rest := wide{z, fms(s, s, z)}.times(s).times(factor)
	lost = lost.add(rest.low)
	near := exactSum(s.add(s), rest.high)
	lost = lost.add(near.low)
	log := l.parts(ln2)
	far := wide{log[0], log[1]}.times(n)
	sum := exactSum(far.high, near.high)
	return wide{sum.high, lost.add(far.low).add(sum.low)}
}

// wideExp rounds once at the size of its result, so that an exact power stays exact.
func wideExp(l lane, x wide) *node {
	rounder, log := l.number(l.rounder()+float64(l.bias())), l.parts(ln2)
	exponent := fma(x.high, l.number(math.Log2E), rounder)
	n := exponent.sub(rounder)
	r, low := fnma(n, log[0], x.high), fnma(n, log[1], x.low)
	curve := expTail(l, r).mul(r).mul(r)
	line := exactSum(l.number(1), r)
	small := fma(line.high.add(curve), low, line.low).add(curve)
	return line.high.add(small).mul(exponent.left(l.fraction()))
}
