package main

import (
	"math"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// routine computes one formula over strips. All its values lie in lanes of one width: a narrower operand is
// widened as it is loaded, and a narrower result is narrowed as it is stored.
type routine struct {
	name   string
	lane   lane
	result *node
	out    kernel.DType
	// The routine returns before the first vector in which one of these masks has a lane set.
	unless []*node
	// folds asks for a second routine, which reduces.
	folds bool
	ways  int // vectors in flight, where two are too few
	// The vectors take turns after each instruction, or, where that needs too many registers, after each of these.
	stages []*node
}

// node is one value of a formula.
type node struct {
	kind   kind
	serial int // instructions are emitted in the order in which they were made, which sets how many registers they need
	// code is a mnemonic, in which # stands for the lane's letter as a float, and @ as an integer.
	code      string
	args      []*node // in Intel's order
	immediate []uint8
	index     int          // of an operand or a field
	dtype     kernel.DType // of an operand
	bits      uint64       // of a constant
}

type kind int

const (
	instruction kind = iota
	operandKind
	constantKind
	fieldKind
	comparison // gives a mask
	selection
	fusion
)

// lane is the bytes of a lane.
type lane int

func laneOf(types ...kernel.DType) (l lane) {
	for _, t := range types {
		l = max(l, lane(t.Size()))
	}
	return l
}

// pick returns the first for float32, and the second for float64.
func pick[T int | float64](l lane, single, double T) T {
	if l == 4 {
		return single
	}
	return double
}

func (l lane) width() int    { return 8 * int(l) }
func (l lane) fraction() int { return pick(l, 23, 52) }
func (l lane) bias() int     { return pick(l, 127, 1023) }
func (l lane) sign() *node   { return pattern(1 << (l.width() - 1)) }

// rounder is a float whose sum with a smaller one is whole, and has that whole number in its low bits.
func (l lane) rounder() float64 { return math.Ldexp(1.5, l.fraction()) }

func (l lane) number(v float64) *node {
	if l == 4 {
		return pattern(uint64(math.Float32bits(float32(v))))
	}
	return pattern(math.Float64bits(v))
}

func (l lane) abs(x *node) *node { return x.and(pattern(l.sign().bits - 1)) }

func pattern(bits uint64) *node { return &node{kind: constantKind, bits: bits} }

// input is operand x, y or z.
func input(index int, t kernel.DType) *node { return &node{kind: operandKind, index: index, dtype: t} }

// field is the same in all lanes: one of the words at x.
func field(index int) *node { return &node{kind: fieldKind, index: index} }

var made int

func newNode(k kind, code string, args ...*node) *node {
	made++
	return &node{kind: k, serial: made, code: code, args: args}
}

func do(code string, args ...*node) *node { return newNode(instruction, code, args...) }

func (x *node) with(immediate int) *node {
	x.immediate = []uint8{uint8(immediate)}
	return x
}

func (x *node) add(y *node) *node { return do("VADDP#", x, y) }
func (x *node) sub(y *node) *node { return do("VSUBP#", x, y) }
func (x *node) mul(y *node) *node { return do("VMULP#", x, y) }
func (x *node) div(y *node) *node { return do("VDIVP#", x, y) }

// lesser and greater give y if the two are unordered or equal.
func (x *node) lesser(y *node) *node  { return do("VMINP#", x, y) }
func (x *node) greater(y *node) *node { return do("VMAXP#", x, y) }

// These take their operands as integers.
func (x *node) plus(y *node) *node  { return do("VPADD@", x, y) }
func (x *node) minus(y *node) *node { return do("VPSUB@", x, y) }
func (x *node) and(y *node) *node   { return do("VANDPS", x, y) }
func (x *node) or(y *node) *node    { return do("VORPS", x, y) }
func (x *node) xor(y *node) *node   { return do("VXORPS", x, y) }
func (x *node) left(by int) *node   { return do("VPSLL@", x).with(by) }
func (x *node) right(by int) *node  { return do("VPSRL@", x).with(by) }

// product multiplies the low halves of 64-bit lanes.
func (x *node) product(y *node) *node { return do("VPMULUDQ", x, y) }

// The predicates of VCMPPS.
const (
	equal, less, atMost, unordered, unequal, notLess = 0, 1, 2, 3, 4, 5
)

func (x *node) is(predicate int, y *node) *node {
	return newNode(comparison, "VCMPP#", x, y).with(predicate)
}

// same and above compare signed integers.
func (x *node) same(y *node) *node  { return newNode(comparison, "VPCMPEQ@", x, y) }
func (x *node) above(y *node) *node { return newNode(comparison, "VPCMPGT@", x, y) }

func choose(mask, yes, no *node) *node { return newNode(selection, "", mask, yes, no) }

// fma is x*y + z, rounded once.
func fma(x, y, z *node) *node { return newNode(fusion, "VFMADD213P#", x, y, z) }

// fms is x*y - z, rounded once.
func fms(x, y, z *node) *node { return newNode(fusion, "VFMSUB213P#", x, y, z) }

// fnma is z - x*y, rounded once.
func fnma(x, y, z *node) *node { return newNode(fusion, "VFNMADD213P#", x, y, z) }

// uses counts the readers of each node.
func (r *routine) uses() map[*node]int {
	counts := map[*node]int{}
	var visit func(nodes []*node)
	visit = func(nodes []*node) {
		for _, n := range nodes {
			if counts[n]++; counts[n] == 1 {
				visit(n.args)
			}
		}
	}
	visit(r.unless)
	visit([]*node{r.result})
	return counts
}
