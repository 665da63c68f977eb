package vector

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/cpu/simd"
	"github.com/xrepl-go/xrepl/internal/device/devicetest"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

const points = 1203

var edges = []float64{
	0, 1, 0.5, 1.5, 2.5, 31, 32, 63, 64, 127, 128, 255, 65504, 65520, 0x1p24 + 1, 0x1p31 - 1, 0x1p31, 0x1p32, 0x1p51, 0x1p53 - 1, 0x1p63,
	0x1p64, 0x1p-25, 0x1p-149, 0x1p-1074, math.MaxFloat32, math.MaxFloat64, math.Inf(1), math.NaN(),
}

// sample has runs of ordinary values, which no routine declines, and runs of all kinds. Neighbours in a call often match.
func sample(random *rand.Rand, t kernel.DType) []byte {
	data := make([]byte, points*t.Size())
	for i := range points {
		v := kernel.Float(random.NormFloat64() * 100)
		switch kind := random.IntN(6); {
		case i/100%2 == 0 && kind > 0:
		case kind == 0:
			v = kernel.Float(math.Copysign(float64(random.IntN(2)), v.Float64()))
		case kind == 1:
			v = kernel.Int(int64(random.Uint64()) >> random.IntN(64))
		case kind == 2: // half-way between two float32s, but for the last bit
			v = kernel.Int((1<<24+1)<<random.IntN(39) + random.Int64N(2))
		case kind == 3 && t != kernel.Bool:
			v = kernel.Scalar{Type: t, Bits: [2]uint64{random.Uint64(), random.Uint64()}}
		default:
			v = kernel.Float(math.Copysign(edges[random.IntN(len(edges))], v.Float64()))
		}
		v.Cast(t).Put(data, i)
	}
	return data
}

func pointer[T number](data []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(data)) }

// check holds a loop against another at every level, over ragged pieces, and in place.
func check(t *testing.T, name string, loop *Loop, reference kernel.Loop, sig kernel.Signature, in [3][]byte) {
	t.Helper()
	size := sig.Out.Size()
	want := make([]byte, points*size)
	reference(points, pointer(want), pointer(in[0]), pointer(in[1]), pointer(in[2]))
	for level := range simd.EachLevel() {
		for _, piece := range []int{points, 67} {
			got, x := bytes.Repeat([]byte{0xAA}, len(want)+cores.LineBytes), in[0]
			if piece < points && sig.In[0].Size() == size {
				x = got[:copy(got, x)]
			}
			for i := (points - 1) / piece * piece; i >= 0; i -= piece {
				at := func(data []byte, t kernel.DType) unsafe.Pointer { return pointer(data[min(len(data), i*t.Size()):]) }
				loop.Run(min(piece, points-i), at(got, sig.Out), at(x, sig.In[0]), at(in[1], sig.In[1]), at(in[2], sig.In[2]))
			}
			if bytes.Count(got[len(want):], []byte{0xAA}) != cores.LineBytes {
				t.Errorf("%s in %v writes beyond its result", name, level)
			}
			for i := 0; i < points && !bytes.HasPrefix(got, want); i++ {
				if g, w := kernel.ScalarAt(got, sig.Out, i), kernel.ScalarAt(want, sig.Out, i); !devicetest.Same(g, w) {
					t.Errorf("%s in %v: element %d, of %v, is %v, want %v", name, level, i, kernel.ScalarAt(in[0], sig.In[0], i), g, w)
					break
				}
			}
		}
	}
}

func checkFold(t *testing.T, name string, loop *Loop, sig kernel.Signature, in [3][]byte) {
	t.Helper()
	for _, n := range []int{1, 64, 97, 300} {
		got, want, row := make([]byte, RowBytes), bytes.Clone(in[0][:RowBytes]), RowBytes/sig.Out.Size()
		for i := range n {
			total := pointer(want[i%row*sig.Out.Size():])
			loop.portable(1, total, total, pointer(in[1][i*sig.In[1].Size():]), nil)
		}
		for level := range simd.EachLevel() {
			loop.Fold(n, pointer(got), pointer(in[0]), pointer(in[1]))
			for i := range row {
				if g, w := kernel.ScalarAt(got, sig.Out, i), kernel.ScalarAt(want, sig.Out, i); !devicetest.Same(g, w) {
					t.Errorf("%s of %d values in %v: total %d is %v, want %v", name, n, level, i, g, w)
				}
			}
		}
	}
}

func products[T complex64 | complex128](n int, dst, x, y, _ unsafe.Pointer) {
	for i := range n {
		elements[T](dst, n)[i] = elements[T](x, n)[i] * elements[T](y, n)[i]
	}
}

func TestEveryRoutineHasTheBitsOfPortableGo(t *testing.T) {
	random, reached := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	var samples [3][kernel.NumDTypes][]byte
	for i := range samples {
		for dtype := range kernel.NumDTypes {
			samples[i][dtype] = sample(random, dtype)
		}
	}
	try := func(verb string, loop *Loop, sig kernel.Signature) {
		if loop != nil && loop.bodies[simd.AVX2] != nil && !loop.swapped {
			reached[fmt.Sprint(verb, sig.In[0], sig.Out)] = true
			in := [3][]byte{samples[0][sig.In[0]], samples[1][sig.In[1]], samples[2][sig.In[2]]}
			check(t, fmt.Sprint(verb, sig), loop, loop.portable, sig, in)
			if loop.folds[simd.AVX2] != nil {
				checkFold(t, fmt.Sprint(verb, sig), loop, sig, in)
			}
		}
	}
	for _, op := range kernel.Ops() {
		for _, sig := range op.Signatures() {
			loop, own := Apply(op, sig)
			try(op.Name, loop, own)
			if op == kernel.RandBelow {
				bounds := make([]byte, 8*points)
				for i := range points {
					kernel.Uint(random.Uint64()>>(32+i%32)).Put(bounds, i)
				}
				check(t, "a short bound", loop, loop.portable, own, [3][]byte{samples[0][own.Out], samples[1][own.Out], bounds})
			}
			if op == kernel.Pow && own.Out.Kind() == kernel.KindFloat {
				twos := bytes.Clone(samples[1][own.Out])
				for i := range points / 2 {
					kernel.Float(2).Cast(own.Out).Put(twos, i)
				}
				reached[fmt.Sprint("Square", own.Out, own.Out)] = true
				check(t, "a square", loop, loop.portable, own, [3][]byte{samples[0][own.Out], twos})
			}
		}
	}
	for from := range kernel.NumDTypes {
		for to := range kernel.NumDTypes {
			try("Cast", Cast(to, from), kernel.Signature{In: [3]kernel.DType{from}, Out: to})
		}
		total := kernel.Sum.Accumulator(from)
		try("Sum", WideningSum(from), kernel.Signature{In: [3]kernel.DType{total, from}, Out: total})
		reached[fmt.Sprint("Sum", from, total)] = WideningSum(from) != nil
	}
	chained := []*kernel.Op{kernel.Add, kernel.Sub, kernel.Mul}
	for i := range 2 * 2 * len(chained) * len(chained) {
		dtype, reversed, first, second := kernel.Float32+kernel.DType(i%2), i/2%2 == 1, chained[i/4%3], chained[i/12]
		verb := first.Name + second.Name
		if reversed && second == kernel.Sub {
			verb += "From"
		}
		try(verb, Chain(first, second, reversed, dtype), kernel.Signature{In: [3]kernel.DType{dtype, dtype, dtype}, Out: dtype})
	}
	for dtype := range kernel.NumDTypes {
		if sig := (kernel.Signature{In: [3]kernel.DType{dtype, dtype}, Out: dtype}); dtype.IsInteger() {
			try("Quotient", Division(dtype, false), sig)
			try("Remainder", Division(dtype, true), sig)
		}
	}
	for dtype, want := range map[kernel.DType]kernel.Loop{kernel.Complex64: products[complex64], kernel.Complex128: products[complex128]} {
		reached[fmt.Sprint("ComplexProduct", dtype.Component(), dtype.Component())] = true
		var in [3][]byte
		for i := range 2 {
			in[i] = append(sample(random, dtype.Component()), sample(random, dtype.Component())...)
		}
		check(t, "ComplexProduct", ComplexProduct(dtype), want, kernel.Signature{In: [3]kernel.DType{dtype, dtype}, Out: dtype}, in)
	}
	for _, e := range catalog {
		if !reached[fmt.Sprint(e.verb, e.in, e.out)] {
			t.Errorf("nothing uses the routine for %s of %v", e.verb, e.in)
		}
	}
}

func TestPermutationsAreThoseOfTheRow(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	sig := kernel.Permute.Signatures()[0]
	row, _ := kernel.Permute.Loop(sig)
	lengths := []int64{-5, 0, 1, 2, 3, 1025, 1 << 25, 1<<32 + 1, math.MaxInt64}
	for bits := range 62 {
		lengths = append(lengths, 2+random.Int64N(2<<bits))
	}
	for _, n := range lengths {
		key, in := kernel.Uint(random.Uint64()), [3][]byte{make([]byte, 8*points), sample(random, kernel.Int64), make([]byte, 8*points)}
		for i := range points {
			key.Put(in[0], i)
			kernel.Int(n).Put(in[2], i)
			if n > 0 && i > points/4 {
				kernel.Int(random.Int64N(n)).Put(in[1], i)
			}
		}
		check(t, fmt.Sprint("a permutation of ", n), Permutation(sig), row, sig, in)
	}
}
