package fill

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Up to this length a permutation is drawn by Fisher–Yates, which is exactly uniform. A Feistel network
// on so few bits is not.
const shortPermutation = 1024

// Key selects the random numbers of one call.
type Key uint64

// KeyOf returns the key of call number call after a seed.
func KeyOf(seed int64, call uint64) Key {
	signature := kernel.Signature{In: [3]kernel.DType{kernel.Uint64, kernel.Uint64}, Out: kernel.Uint64}
	return Key(kernel.Philox.Eval(signature, kernel.Uint(uint64(seed)), kernel.Uint(call)).Uint64())
}

func (k Key) constant() *engine.Expr { return engine.Constant(kernel.Uint(uint64(k))) }

// uniform returns values in [0, 1) that are whole multiples of 2^-digits, in dtype t.
func (k Key) uniform(shape []int, digits int, t kernel.DType) *engine.Expr {
	bits := engine.Apply(kernel.Philox, k.constant(), position(shape).Cast(kernel.Uint64))
	whole := engine.Apply(kernel.Shr, bits, engine.Constant(kernel.Uint(uint64(64-digits))))
	if digits <= 32 {
		whole = whole.Cast(kernel.Uint32)
	}
	return engine.Apply(kernel.Mul, whole.Cast(t), engine.Number(math.Ldexp(1, -digits), t))
}

// digits is the bits of each float's significand.
var digits = map[kernel.DType]int{kernel.BFloat16: 8, kernel.Float16: 11, kernel.Float32: 24, kernel.Float64: 53}

// working returns the dtype in which random floats of dtype t are computed.
func working(t kernel.DType) (kernel.DType, error) {
	if t.Kind() != kernel.KindFloat {
		return t, fmt.Errorf("the dtype must be a float, not %v; for integers, use RandInt", t)
	}
	return kernel.Promote(t, kernel.Float32), nil
}

// Uniform returns values in [0, 1).
func Uniform(op *engine.Op, f engine.Form, key Key) (*engine.Array, error) {
	t, err := working(f.DType)
	if err != nil {
		return nil, err
	}
	return op.Define(f, key.uniform(f.Shape, digits[f.DType], t).Cast(f.DType))
}

// Normal returns standard normal values, by the Box–Muller transform.
func Normal(op *engine.Op, f engine.Form, key Key) (*engine.Array, error) {
	t, err := working(f.DType)
	if err != nil {
		return nil, err
	}
	// Floats are densest near zero, where the tails come from: so even float32 takes 53 bits for the radius.
	u := engine.Apply(kernel.Add, key.uniform(f.Shape, 53, t), engine.Number(0x1p-54, t))
	radius := engine.Apply(kernel.Sqrt, engine.Apply(kernel.Mul, engine.Apply(kernel.Log, u), engine.Number(-2, t)))
	angle := engine.Apply(kernel.Mul, (^key).uniform(f.Shape, digits[t], t), engine.Number(2*math.Pi, t))
	return op.Define(f, engine.Apply(kernel.Mul, radius, engine.Apply(kernel.Cos, angle)).Cast(f.DType))
}

// Integers returns whole numbers in [low, high).
func Integers(op *engine.Op, f engine.Form, key Key, low, high int64) (*engine.Array, error) {
	if low >= high {
		return nil, fmt.Errorf("low %d is not below high %d", low, high)
	}
	if err := holdsExactly(f.DType, low, high-1); err != nil {
		return nil, err
	}
	counter := position(f.Shape).Cast(kernel.Uint64)
	offset := engine.Apply(kernel.RandBelow, key.constant(), counter, engine.Constant(kernel.Uint(uint64(high-low))))
	return op.Define(f, engine.Apply(kernel.Add, offset.Cast(kernel.Int64), engine.Constant(kernel.Int(low))).Cast(f.DType))
}

// holdsExactly refuses a dtype that lacks some of the integers from low to high.
func holdsExactly(t kernel.DType, low, high int64) error {
	for _, v := range []int64{low, high, min(low+1, high), max(low, high-1)} {
		if !engine.Holds(t, kernel.Int(v)) || kernel.Int(v).Cast(t).Int64() != v {
			return fmt.Errorf("%d is out of range for %v", v, t)
		}
	}
	return nil
}

// Permutation returns 0 to n-1 in a random order, where f has the shape [n].
func Permutation(op *engine.Op, f engine.Form, key Key) (*engine.Array, error) {
	n := f.Shape[0]
	if err := holdsExactly(f.DType, 0, int64(max(n-1, 0))); err != nil {
		return nil, err
	}
	if n > shortPermutation {
		return op.Define(f, engine.Apply(kernel.Permute, key.constant(), position(f.Shape), engine.Integer(n)).Cast(f.DType))
	}
	data := make([]byte, n*f.DType.Size())
	for i, order := 0, key.Order(n); i < n; i++ {
		kernel.Int(int64(order(i))).Cast(f.DType).Put(data, i)
	}
	return op.Upload(f, data, f.DType, exchange.Overhead)
}

// Order returns a function that gives the elements of the key's Permutation of n.
func (k Key) Order(n int) func(i int) int {
	if n > shortPermutation {
		return func(i int) int { return int(kernel.Permuted(uint64(k), int64(i), int64(n))) }
	}
	order := rand.New(rand.NewPCG(uint64(k), ^uint64(k))).Perm(n)
	return func(i int) int { return order[i] }
}
