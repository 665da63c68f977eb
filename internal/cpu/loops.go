package cpu

import (
	"maps"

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
	kernel.Complex64:  {kernel.Add: add[complex64], kernel.Sub: sub[complex64]},
	kernel.Complex128: {kernel.Add: add[complex128], kernel.Sub: sub[complex128]},
}

// wideningSums holds, by the dtype of the values, loops that convert them and add them to totals in one pass.
var wideningSums = [kernel.NumDTypes]kernel.Loop{
	kernel.Bool: addWider[int64, uint8], kernel.Int32: addWider[int64, int32], kernel.Float32: addWider[float64, float32],
}

func numberLoops[T number](more loops) loops {
	maps.Copy(more, loops{
		kernel.Add: add[T], kernel.Sub: sub[T], kernel.Mul: mul[T], kernel.Neg: neg[T],
		kernel.Minimum: minimum[T], kernel.Maximum: maximum[T],
		kernel.Eq: equal[T], kernel.Ne: unequal[T], kernel.Lt: less[T], kernel.Le: atMost[T],
		kernel.Gt: swapped(less[T]), kernel.Ge: swapped(atMost[T]),
	})
	return more
}

func integerLoops[T integer]() loops {
	return numberLoops[T](loops{
		kernel.And: and[T], kernel.Or: or[T], kernel.Xor: xor[T], kernel.Shl: shiftLeft[T], kernel.Shr: shiftRight[T],
	})
}

func floatLoops[T float]() loops {
	return numberLoops[T](loops{kernel.Div: div[T], kernel.Sqrt: sqrt[T], kernel.Abs: magnitude[T]})
}

// loopFor returns the best loop for an op, and the dtypes that it takes and gives.
func loopFor(op *kernel.Op, sig kernel.Signature) (kernel.Loop, kernel.Signature) {
	if op == kernel.Where {
		return movers[sig.Out.Size()].where, sig
	}
	t, own := sig.In[0], sig
	if t.IsHalf() {
		t, own.In = kernel.Float32, [3]kernel.DType{kernel.Float32, kernel.Float32}
		if sig.Out.IsHalf() {
			own.Out = kernel.Float32
		}
	}
	if loop := tight[t][op]; loop != nil && sig.In[0] == sig.In[op.Arity-1] {
		return loop, own
	}
	return op.Loop(sig)
}
