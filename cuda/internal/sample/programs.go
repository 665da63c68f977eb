package sample

import "github.com/xrepl-go/xrepl/internal/kernel"

// apply calls an op in the signature that its arguments resolve to, and panics if there is none.
func apply(b *kernel.Builder, op *kernel.Op, args ...kernel.Ref) kernel.Ref {
	types := make([]kernel.DType, len(args))
	for i, arg := range args {
		types[i] = b.Type(arg)
	}
	signature, err := op.Resolve(types...)
	if err != nil {
		panic(err)
	}
	return b.Apply(op, signature, args...)
}

// Add stores the sum of inputs of those types. Of one input, that is a copy.
func Add(types ...kernel.DType) *kernel.Program {
	var b kernel.Builder
	return b.Store(add(&b, types))
}

func add(b *kernel.Builder, types []kernel.DType) kernel.Ref {
	sum := b.Load(types[0])
	for _, t := range types[1:] {
		sum = apply(b, kernel.Add, sum, b.Load(t))
	}
	return sum
}

// Ops adds up the results of the ops in all their signatures. It has an input of each dtype.
func Ops(ops []*kernel.Op) *kernel.Program {
	var b kernel.Builder
	var inputs [kernel.NumDTypes]kernel.Ref
	for t := range kernel.NumDTypes {
		inputs[t] = b.Load(t)
	}
	sum := inputs[kernel.Complex128]
	for _, op := range ops {
		for _, signature := range op.Signatures() {
			var args []kernel.Ref
			for _, t := range signature.In[:op.Arity] {
				args = append(args, inputs[t])
			}
			sum = apply(&b, kernel.Add, sum, b.Cast(b.Apply(op, signature, args...), kernel.Complex128))
		}
	}
	return b.Store(sum)
}

// Reduce reduces the sum of inputs of those types into the accumulator's type.
func Reduce(r kernel.Reduction, fold bool, types ...kernel.DType) *kernel.Program {
	var b kernel.Builder
	sum := add(&b, types)
	return b.Reduce(sum, r, r.Accumulator(b.Type(sum)), fold)
}

// Clamp stores min(max(a+b, c, a*c), a-b) in type t, whose sums and products wrap.
func Clamp(t kernel.DType) *kernel.Program {
	var b kernel.Builder
	x, y, z := b.Load(t), b.Load(t), b.Load(t)
	most := apply(&b, kernel.Maximum, apply(&b, kernel.Maximum, apply(&b, kernel.Add, x, y), z), apply(&b, kernel.Mul, x, z))
	return b.Store(apply(&b, kernel.Minimum, most, apply(&b, kernel.Sub, x, y)))
}

// MulAdd stores a*b+c in float32.
func MulAdd() *kernel.Program {
	var b kernel.Builder
	x, y, z := b.Load(kernel.Float32), b.Load(kernel.Float32), b.Load(kernel.Float32)
	return b.Store(apply(&b, kernel.Add, apply(&b, kernel.Mul, x, y), z))
}

// FusedSum is sum(sqrt(a*a+b*b)*c) in float32.
func FusedSum() *kernel.Program {
	var b kernel.Builder
	x, y, z := b.Load(kernel.Float32), b.Load(kernel.Float32), b.Load(kernel.Float32)
	squares := apply(&b, kernel.Add, apply(&b, kernel.Mul, x, x), apply(&b, kernel.Mul, y, y))
	return b.Reduce(apply(&b, kernel.Mul, apply(&b, kernel.Sqrt, squares), z), kernel.Sum, kernel.Float32, false)
}

// Shuffle gathers operand 2 at a permutation of operand 1's position. Its scalars are the key and the length.
func Shuffle(t kernel.DType) *kernel.Program {
	var b kernel.Builder
	return b.Store(b.Gather(t, apply(&b, kernel.Permute, b.Param(kernel.Uint64), b.Position(), b.Param(kernel.Int64))))
}

// Random stores Philox of operand 1's position, shifted right and cast to t. Its scalars are the key and the shift.
func Random(t kernel.DType) *kernel.Program {
	var b kernel.Builder
	bits := apply(&b, kernel.Philox, b.Param(kernel.Uint64), b.Position())
	return b.Store(b.Cast(apply(&b, kernel.Shr, bits, b.Param(kernel.Uint64)), t))
}

// Arange stores operand 1's position as a t.
func Arange(t kernel.DType) *kernel.Program {
	var b kernel.Builder
	return b.Store(b.Cast(b.Position(), t))
}

// Put scatters operand 1 to the int32 indices of operand 2.
func Put(t kernel.DType) *kernel.Program {
	var b kernel.Builder
	return b.Scatter(b.Load(t), b.Load(kernel.Int32))
}

// Take gathers operand 2 at the indices of operand 1.
func Take(t, index kernel.DType) *kernel.Program {
	var b kernel.Builder
	return b.Store(b.Gather(t, b.Load(index)))
}
