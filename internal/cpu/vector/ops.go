package vector

import (
	"maps"
	"math"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/cpu/simd"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

type (
	integer interface {
		int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
	}
	float  interface{ float32 | float64 }
	number interface{ integer | float }

	loops map[*kernel.Op]kernel.Loop
)

// tight holds, by the dtype of all their operands, the loops that outrun the rows' Go functions.
// They give the same bits.
var tight = [kernel.NumDTypes]loops{
	kernel.Bool: {
		kernel.And: and[uint8], kernel.Mul: and[uint8], kernel.Minimum: and[uint8],
		kernel.Or: or[uint8], kernel.Add: or[uint8], kernel.Maximum: or[uint8],
		kernel.Xor: xor[uint8], kernel.Ne: xor[uint8], kernel.Not: not,
	},
	kernel.Int8: integerLoops[int8](), kernel.Uint8: integerLoops[uint8](),
	kernel.Int16: integerLoops[int16](), kernel.Uint16: integerLoops[uint16](),
	kernel.Int32: integerLoops[int32](), kernel.Uint32: integerLoops[uint32](),
	kernel.Int64: integerLoops[int64](), kernel.Uint64: integerLoops[uint64](),
	kernel.Float32: floatLoops[float32](), kernel.Float64: floatLoops[float64](),
}

// elementary holds the costly functions that have routines. They stay within their rows' ULPs.
var elementary = [kernel.NumDTypes]loops{
	kernel.Float32: {
		kernel.Exp: each(expFloat32), kernel.Log: each(logFloat32), kernel.Tanh: each(tanhFloat32),
		kernel.Sin: each(sinFloat32), kernel.Cos: each(cosFloat32),
		kernel.Log2: asFloat64[float32](log2Float32), kernel.Log10: asFloat64[float32](log10Float32),
		kernel.Pow: pairsAsFloat64[float32](powFloat32),
	},
	kernel.Float64: {
		kernel.Exp: each(expFloat64), kernel.Log: each(logFloat64), kernel.Tanh: each(tanhFloat64),
		kernel.Sin: each(sinFloat64), kernel.Cos: each(cosFloat64), kernel.Pow: pairsAsFloat64[float64](powFloat64),
	},
}

// wideningSums holds, by the dtype of the values, loops that convert them and add them to totals in one pass.
var wideningSums = [kernel.NumDTypes]kernel.Loop{
	kernel.Bool: addWider[int64, uint8], kernel.Uint8: addWider[uint64, uint8],
	kernel.Int32: addWider[int64, int32], kernel.Float32: addWider[float64, float32],
}

func numberLoops[T number](more loops) loops {
	maps.Copy(more, loops{
		kernel.Add: add[T], kernel.Sub: sub[T], kernel.Mul: mul[T], kernel.Neg: neg[T],
		kernel.Minimum: minimum[T], kernel.Maximum: maximum[T],
		kernel.Eq: equal[T], kernel.Ne: unequal[T], kernel.Lt: less[T], kernel.Le: atMost[T],
	})
	return more
}

func integerLoops[T integer]() loops {
	return numberLoops[T](loops{
		kernel.And: and[T], kernel.Or: or[T], kernel.Xor: xor[T], kernel.Shl: shiftLeft[T], kernel.Shr: shiftRight[T],
		kernel.Abs: distance[T],
	})
}

func floatLoops[T float]() loops {
	return numberLoops[T](loops{
		kernel.Div: div[T], kernel.Sqrt: sqrt[T], kernel.Abs: magnitude[T], kernel.IsNaN: isNaN[T], kernel.IsFinite: isFinite[T],
		kernel.Floor: asFloat64[T](math.Floor), kernel.Ceil: asFloat64[T](math.Ceil),
		kernel.Trunc: asFloat64[T](math.Trunc), kernel.Round: asFloat64[T](math.RoundToEven),
	})
}

// mirrors holds the comparisons that are others with their operands swapped.
var mirrors = map[*kernel.Op]*kernel.Op{kernel.Gt: kernel.Lt, kernel.Ge: kernel.Le}

// Apply returns the best loop for an op, and the dtypes that it takes and gives. They may be wider than the signature's.
func Apply(op *kernel.Op, sig kernel.Signature) (*Loop, kernel.Signature) {
	switch t := sig.In[0]; {
	case op == kernel.Where:
		return selection(sig.Out), sig
	case mirrors[op] != nil && t == sig.In[1] && t.Kind() != kernel.KindComplex:
		l, own := Apply(mirrors[op], sig)
		l.swapped = true
		return l, own
	case (op == kernel.Add || op == kernel.Sub) && t.Kind() == kernel.KindComplex:
		part := t.Component()
		l, _ := Apply(op, kernel.Signature{In: [3]kernel.DType{part, part}, Out: part})
		return portableLoop(func(n int, dst, x, y, _ unsafe.Pointer) { l.Run(2*n, dst, x, y, nil) }, 2*l.cost, t, t, t), sig
	}
	own := widened(sig, op.Arity)
	loop, cost := tight[own.In[0]][op], tightCost
	if loop == nil && fuses {
		loop, cost = elementary[own.In[0]][op], elementaryCost
	}
	if loop != nil && sig.In[0] == sig.In[op.Arity-1] {
		l := newLoop(op.Name, loop, cost, own.Out, own.In[:op.Arity]...)
		if op == kernel.Pow {
			l.prefer(newLoop("Square", loop, cost, own.Out, own.In[:op.Arity]...))
		} else if op == kernel.Add && own.Out == kernel.Float64 {
			l.folds[simd.Portable] = foldSum[float64]
		}
		return l, own
	}
	if loop, own = op.Loop(sig); op == kernel.Philox || op == kernel.RandBelow {
		return newLoop(op.Name, loop, rowCost, own.Out, own.In[:op.Arity]...), own
	}
	return portableLoop(loop, rowCost, own.Out, own.In[:op.Arity]...), own
}

// widened returns a signature with float32 for its 16-bit floats.
func widened(sig kernel.Signature, arity int) kernel.Signature {
	for i, t := range sig.In[:arity] {
		if t.IsHalf() {
			sig.In[i] = kernel.Float32
		}
	}
	if sig.Out.IsHalf() {
		sig.Out = kernel.Float32
	}
	return sig
}

// selections is indexed by the bytes of an element.
var selections = [...]struct {
	dtype kernel.DType
	loop  kernel.Loop
}{
	1: {kernel.Uint8, where[uint8]}, 2: {kernel.Uint16, where[uint16]}, 4: {kernel.Uint32, where[uint32]},
	8: {kernel.Uint64, where[uint64]}, 16: {kernel.Complex128, where[complex128]},
}

func selection(t kernel.DType) *Loop {
	s := selections[t.Size()]
	return newLoop(kernel.Where.Name, s.loop, tightCost, s.dtype, kernel.Bool, s.dtype, s.dtype)
}

// Cast returns the loop of kernel.Convert.
func Cast(to, from kernel.DType) *Loop {
	return newLoop("Cast", kernel.Converter(to, from), tightCost, to, from)
}

// WideningSum returns the loop that converts y, of dtype t, and adds it to the totals of a sum at x; or nil.
func WideningSum(t kernel.DType) *Loop {
	if wideningSums[t] == nil {
		return nil
	}
	total := kernel.Sum.Accumulator(t)
	l := newLoop("Sum", wideningSums[t], tightCost, total, t, t)
	if l.sizes[1] = total.Size(); t == kernel.Float32 {
		l.folds[simd.Portable] = foldSum[float32]
	}
	return l
}

// Permutation returns the loop of kernel.Permute for a key and a length that are the same at every point.
func Permutation(sig kernel.Signature) *Loop {
	row, _ := kernel.Permute.Loop(sig)
	return &Loop{bodies: permutations, portable: row, sizes: [4]int{8, 8, 8, 8}, cost: rowCost / 2}
}
