package main

import (
	"math"
	"math/big"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

const (
	ln2    = "0.693147180559945309417232121458176568075500134360255254120680009"
	halfPi = "1.570796326794896619231321691639751442098584699687552910487472296"
)

// function is an op whose portable Go is generated from the same formula as its assembly, and so has the same bits.
type function struct {
	*routine
	op *kernel.Op
	// far is the Go function for the values that the routine declines.
	far string
}

func functions(t kernel.DType) (all []function) {
	add := func(op *kernel.Op, far string, r routine) {
		r.name, r.out = name(op.Name, t), t
		all = append(all, function{&r, op, far})
	}
	l, x := laneOf(t), input(0, t)
	huge := []*node{l.number(pick(l, 0x1p20, 0x1p40)).is(less, l.abs(x))}
	add(kernel.Exp, "", routine{lane: l, result: exp(l, x), ways: 4})
	add(kernel.Log, "", routine{lane: l, result: log(l, x)})
	add(kernel.Sin, "kernel.Sine", routine{lane: l, result: sin(l, x), unless: huge})
	add(kernel.Cos, "kernel.Cosine", routine{lane: l, result: cos(l, x), unless: huge})
	add(kernel.Tanh, "", routine{lane: l, result: tanh(l, x)})
	if t == kernel.Float32 { // in float64, whose spare bits keep exact results exact
		l = 8
		add(kernel.Log2, "", routine{lane: l, result: log(l, x).mul(l.number(math.Log2E))})
		add(kernel.Log10, "", routine{lane: l, result: log(l, x).mul(l.number(math.Log10E))})
		add(kernel.Pow, "kernel.Power", pow(l, x, input(1, t)))
	} else {
		add(kernel.Pow, "kernel.Power", widePow(l, x, input(1, t)))
	}
	return all
}

// exp scales by two factors, so that each is a normal float, and the last product alone overflows or underflows.
func exp(l lane, x *node) *node {
	x = l.number(pick(l, 89.0, 710)).lesser(l.number(pick(l, -104.0, -746)).greater(x))
	mantissa, exponent := splitExp(l, x, 2*l.bias())
	half := exponent.right(1)
	return mantissa.mul(half.left(l.fraction())).mul(exponent.minus(half).left(l.fraction()))
}

// splitExp gives e^x as mantissa·2^n. The low bits of exponent are n + offset.
func splitExp(l lane, x *node, offset int) (mantissa, exponent *node) {
	rounder, log, one := l.number(l.rounder()+float64(offset)), l.parts(ln2), l.number(1)
	exponent = fma(x, l.number(math.Log2E), rounder)
	n := exponent.sub(rounder)
	r := fnma(n, log[1], fnma(n, log[0], x))
	return fma(fma(expTail(l, r), r, one), r, one), exponent
}

// expTail returns (e^r - 1 - r)/r², for r within half of log 2.
func expTail(l lane, r *node) *node {
	return seriesOf(func(k int64) *big.Rat { return overFactorial(1, k+2) }).economized(pick(l, 5, 11), -347, 347).at(l, r)
}

// splitLog gives x as (1+f)·2^n, with 1+f between √½ and √2.
func splitLog(l lane, x *node) (f, n *node) {
	one, root := l.number(1), l.number(math.Sqrt2/2)
	unit := math.Ldexp(1, l.fraction())
	subnormal := x.is(less, pattern(1<<l.fraction()))
	shifted := x.mul(choose(subnormal, l.number(unit), one)).plus(pattern(one.bits - root.bits))
	excess := choose(subnormal, l.number(unit+float64(l.bias()+l.fraction())), l.number(unit+float64(l.bias())))
	n = shifted.right(l.fraction()).or(l.number(unit)).sub(excess)
	return shifted.and(pattern(1<<l.fraction() - 1)).plus(root).sub(one), n
}

// log takes s = f/(2+f), with which log(1+f) is 2·atanh(s). Its first term 2s is f - f²/2 + s·f²/2, so the rounding
// of s touches small terms only.
func log(l lane, x *node) *node {
	zero := l.number(0)
	f, n := splitLog(l, x)
	s, halfSquare := f.div(f.add(l.number(2))), f.mul(l.number(0.5)).mul(f)
	z, log := s.mul(s), l.parts(ln2)
	tail := seriesOf(func(k int64) *big.Rat { return big.NewRat(2, 2*k+3) }).economized(pick(l, 3, 7), 0, 30)
	small := fma(fma(tail.at(l, z), z, halfSquare), s, n.mul(log[1])).sub(halfSquare)
	result := choose(x.is(less, l.number(math.Inf(1))), fma(n, log[0], small.add(f)), x)
	return choose(zero.is(less, x), result, choose(x.is(equal, zero), l.number(math.Inf(-1)), l.number(math.NaN())))
}

func sin(l lane, x *node) *node { return sinOfTurned(l, l.abs(x), 0).xor(x.and(l.sign())) }
func cos(l lane, x *node) *node { return sinOfTurned(l, l.abs(x), 1) }

// sinOfTurned returns the sine of x and some quarter turns. What is left of x after whole quarter turns is high + low.
func sinOfTurned(l lane, x *node, more int) *node {
	rounder, quarter := l.number(l.rounder()+float64(more)), l.parts(halfPi)
	turns := fma(x, l.number(2/math.Pi), rounder)
	n := turns.sub(rounder)
	exact, second := fnma(n, quarter[0], x), n.mul(quarter[1])
	high := exact.sub(second)
	low := fnma(n, quarter[2], exact.sub(high).sub(second).add(fnma(n, quarter[1], second)))
	z := high.mul(high)
	tail := func(first int64, n int) *node {
		return seriesOf(func(k int64) *big.Rat { return overFactorial(k%2*2-1, 2*k+first) }).economized(n, 0, pick(l, 670, 618)).at(l, z)
	}
	sine := fma(fma(tail(3, pick(l, 4, 7)), high, low.mul(l.number(-0.5))), z, low).add(high)
	cosine := fnma(high, low, tail(2, pick(l, 4, 7)).mul(z)).add(l.number(1))
	return choose(turns.and(pattern(1)).same(pattern(0)), sine, cosine).xor(turns.right(1).left(l.width() - 1))
}

// tanh is a polynomial where 1 - 2/(e^2x + 1) would cancel.
func tanh(l lane, x *node) *node {
	size, one := l.number(pick(l, 10.0, 20)).lesser(l.abs(x)), l.number(1)
	mantissa, exponent := splitExp(l, size.add(size), l.bias())
	large := one.sub(l.number(2).div(fma(mantissa, exponent.left(l.fraction()), one)))
	z := size.mul(size)
	small := fma(tanhSeries()[1:].economized(pick(l, 6, 14), 0, 563).at(l, z).mul(z), size, size)
	return choose(size.is(less, l.number(0.75)), small, large).or(x.and(l.sign()))
}
