package xarray_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"pgregory.net/rapid"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// signal is complex values in row-major order.
type signal struct {
	shape  []int
	values []complex128
}

func signalOf(a *xp.Array) signal { return signal{a.Shape(), a.Complex128s()} }

// along replaces each line with one of another length.
func (s signal) along(axis, length int, value func(line []complex128, k int) complex128) signal {
	out := signal{shape: slices.Clone(s.shape)}
	out.shape[axis] = length
	n, inner := s.shape[axis], size(s.shape[axis+1:])
	out.values = make([]complex128, size(out.shape))
	line := make([]complex128, n)
	for i := range len(s.values) / n {
		for j := range line {
			line[j] = s.values[(i/inner*n+j)*inner+i%inner]
		}
		for k := range length {
			out.values[(i/inner*length+k)*inner+i%inner] = value(line, k)
		}
	}
	return out
}

// dft transforms by the definition. The inverse has sign 1.
func (s signal) dft(sign float64, axes ...int) signal {
	for _, axis := range axes {
		n := s.shape[axis]
		roots := make([]complex128, n)
		for k := range roots {
			roots[k] = cmplx.Rect(math.Pow(float64(n), -max(sign, 0)), sign*2*math.Pi*float64(k)/float64(n))
		}
		s = s.along(axis, n, func(line []complex128, k int) (sum complex128) {
			for j, z := range line {
				sum += z * roots[j*k%n]
			}
			return sum
		})
	}
	return s
}

func (s signal) rdft(axes ...int) signal {
	last := axes[len(axes)-1]
	return s.dft(-1, axes...).along(last, s.shape[last]/2+1, func(line []complex128, k int) complex128 { return line[k] })
}

func (s signal) irdft(n int, axes ...int) signal {
	last := axes[len(axes)-1]
	return s.dft(1, axes[:len(axes)-1]...).along(last, n, func(line []complex128, k int) complex128 {
		switch {
		case min(k, n-k) >= len(line):
			return 0
		case k == 0 || 2*k == n:
			return complex(real(line[k]), 0)
		case 2*k < n:
			return line[k]
		}
		return cmplx.Conj(line[n-k])
	}).dft(1, last)
}

func (s signal) matches(t reporter, what string, a *xp.Array) {
	t.Helper()
	same(t, "the shape of "+what, a.Shape(), s.shape)
	tolerance, largest := 1e-13, 1.0
	if a.DType() == xp.Complex64 || a.DType() == xp.Float32 {
		tolerance = 1e-5
	}
	for _, z := range s.values {
		largest = max(largest, cmplx.Abs(z))
	}
	for i, z := range a.Complex128s() {
		if !(cmplx.Abs(z-s.values[i]) <= tolerance*largest) {
			t.Fatalf("%s: element %d is %v, want %v", what, i, z, s.values[i])
		}
	}
}

// checkTransforms holds all four transforms of the real x, and of a complex array made of it, against the definition.
func checkTransforms(t reporter, x *xp.Array, n int, axes ...int) {
	t.Helper()
	z := x.Mul(x).Mul(0.25i).Add(x).Eval()
	reals, before := signalOf(x), signalOf(z)
	what := fmt.Sprintf(" over %v of %v in %v", axes, x.Shape(), x.Layout())
	reals.dft(-1, axes...).matches(t, "the real FFT"+what, x.FFT(axes...))
	reals.rdft(axes...).matches(t, "RFFT"+what, x.RFFT(axes...))
	before.dft(1, axes...).matches(t, "IFFT"+what, z.IFFT(axes...))
	before.irdft(n, axes...).matches(t, "IRFFT"+what, z.IRFFT(n, axes...))
	same(t, "the operands", []signal{signalOf(x), signalOf(z)}, []signal{reals, before})
}

func TestFourierTransformsOfAnyViewMatchTheDefinition(t *testing.T) {
	holds(t, func(t *rapid.T) {
		m := drawView(t, drawArray(t, drawShape(t), -9, 9))
		axes := slices.DeleteFunc(rapid.Permutation([]int{0, 1, 2, 3, 4, 5}[:len(m.shape)]).Draw(t, "axes"),
			func(axis int) bool { return m.shape[axis] == 0 })
		if len(axes) == 0 {
			return
		}
		axes = axes[:rapid.IntRange(1, len(axes)).Draw(t, "count")]
		checkTransforms(t, m.Array, rapid.IntRange(1, 14).Draw(t, "n"), axes...)

		values := signalOf(m.Array)
		z := xp.From(values.values, m.shape, drawLayout(t, m.shape))
		if len(m.shape) == 2 {
			z = z.Slice("::-1")
		}
		signalOf(z).dft(-1, axes...).matches(t, "FFT", z.FFT(axes...))
	})
}

func TestFourierTransformsOfLongSplitLinesMatchTheDefinition(t *testing.T) {
	holds(t, func(t *rapid.T) {
		length := rapid.SampledFrom([]int{72, 67, 81, 134, 65, 77})
		shape := rapid.SliceOfN(rapid.IntRange(1, 2), 0, 2).Draw(t, "batch")
		axis := rapid.IntRange(0, len(shape)).Draw(t, "axis")
		shape = slices.Insert(shape, axis, length.Draw(t, "length"))
		x := xp.Rand(shape, xp.Seeded(1), xp.Float64, drawLayout(t, shape))
		checkTransforms(t, x, length.Draw(t, "n")*rapid.IntRange(1, 2).Draw(t, "factor"), axis)
	})
}

func TestFourierTransformsInSinglePrecision(t *testing.T) {
	noise := func(spec ...any) *xp.Array { return xp.Rand(append(spec, xp.Seeded(2), xp.Float32)...) }
	checkTransforms(t, noise(6, 10, 7, xp.Pencil(0, 1)), 12, 0, 1, 2)
	checkTransforms(t, noise(40, 6, 3), 5, 1) // many small slabs
	checkTransforms(t, noise(2, 3, 2, 3, 4, xp.On(1)), 6, 0, 1, 2, 3, 4)
	checkTransforms(t, noise(2, 2, 2, 9, xp.Split(3)), 9, 3)
	checkTransforms(t, noise(360), 300, 0)
	checkTransforms(t, noise(211), 401, 0)
	checkTransforms(t, noise(2, 100, xp.Split(0, 1)), 101, 0, 1)
	checkTransforms(t, noise(3000, 3, xp.Cyclic(0, 2)), 4, 1)
}

func TestFourierTransformsOfArraysInEveryState(t *testing.T) {
	ramp := func() *xp.Array { return xp.Arange(48, xp.Float64).Reshape(6, 8) }
	want := signalOf(ramp()).rdft(0, 1)
	want.matches(t, "a pending array", ramp().Add(1).Sub(1).RFFT())
	want.matches(t, "a partial array", ramp().Slice("None").Mul(xp.Ones(4, 1, 1)).Reshard(xp.Split(0)).Div(4).Sum(0).RFFT())
	want.matches(t, "an array with stale homes", ramp().Acquire(2).RFFT())
	signalOf(ramp()).dft(-1, 1).matches(t, "an array with stale homes", ramp().AsType(xp.Complex128).Acquire(xp.Host).FFT(1))
	prints(t, "[0 2] [0 4]", xp.Ones(0, 3).RFFT(1).Shape(), xp.Ones(0, 3, xp.Split(1)).IRFFT(4, 1).Shape())
}

func TestFourierDTypesAreNumPys(t *testing.T) {
	for dtype, want := range map[xp.DType]string{
		xp.Bool: "complex128 float64", xp.Int8: "complex128 float64", xp.Uint64: "complex128 float64",
		xp.Float16: "complex64 float16", xp.BFloat16: "complex64 float32", xp.Float32: "complex64 float32",
		xp.Float64: "complex128 float64", xp.Complex64: "complex64 float32", xp.Complex128: "complex128 float64",
	} {
		a := xp.Ones(4, dtype, xp.On(0))
		prints(t, want, a.FFT().DType(), a.IRFFT(6).DType())
	}
	prints(t, "float32 [3]", xp.Ones(2, 4, xp.Float16).IRFFT(6).DType(), xp.From(3.0).FFT().Float64s())
}

func TestFourierOfWholeAxesMovesNothingAndKeepsTheLayout(t *testing.T) {
	for _, l := range []xp.Layout{
		xp.Split(0), xp.Cyclic(0, 1), xp.Cyclic(0, 2), xp.Replicated(), xp.On(2), xp.Split(0, xp.Whole), xp.Split(0).Order(2, 0, 1),
	} {
		a := xp.Ones(12, 6, 8, l).Eval()
		var f, back *xp.Array
		s := xp.Measure(func() { f, back = a.FFT(1, 2).IFFT(-1), a.RFFT(2, 1).IRFFT(6, 2, 1) })
		prints(t, "0 0 true true", s.Moved, s.HostMoved, f.Layout().Equal(l), back.Layout().Equal(l))
	}
}

func TestFourierOfOneBlockIsOneRoutine(t *testing.T) {
	a := xp.Ones(8, 8, 8, xp.Complex64, xp.On(0)).Eval()
	same(t, "the kernels", xp.Measure(func() { a.FFT() }).Kernels, 1)
}

func TestFourierTransposesPencilsWithinTheGrid(t *testing.T) {
	a := xp.Ones(8, 8, 8, xp.Complex128, xp.Pencil(0, 1)).Eval()
	var f *xp.Array
	s := xp.Measure(func() { f = a.FFT(1) })
	same(t, "the blocks", where(f), where(xp.Zeros(8, 8, 8, xp.Pencil(0, 2))))
	same(t, "the bytes", s.Moved, a.Bytes()/2)
	for _, transfer := range s.Transfers {
		same(t, "the sender's row", transfer.From/2, transfer.To/2)
	}
	same(t, "the bytes over all axes", xp.Measure(func() { a.FFT() }).Moved, a.Bytes())

	slabs := xp.Ones(8, 14, xp.Float64).Eval()
	s = xp.Measure(func() { f = slabs.RFFT().IRFFT(14) })
	prints(t, "split(0) 1536", f.Layout(), s.Moved) // twice 3/4 of 8×8 complex values
}

func TestFourierOfMoreThanADeviceHolds(t *testing.T) {
	const limit = 1 << 20
	on(t, 24, limit)
	for _, shape := range [][]int{{270, 250}, {67_500}, {65_537}} {
		n := size(shape)
		tone := xp.Arange(n).Mul(2 * math.Pi / float64(shape[len(shape)-1])).Mul(1i).Exp().Reshape(shape...).Eval()
		same(t, "whether it is too large", tone.Bytes() > limit, true)
		var f *xp.Array
		same(t, "the bytes through the host", xp.Measure(func() { f = tone.FFT() }).HostMoved, 0)
		values := f.Complex128s()
		values[1] -= complex(float64(n), 0)
		for k, z := range values {
			if !(cmplx.Abs(z) < 1e-7) {
				t.Fatalf("element %d of %v is off by %v", k, shape, z)
			}
		}
	}
}

func TestFourierRefusals(t *testing.T) {
	a := xp.Ones(2, 3)
	refuses(t, func() { a.FFT(2) }, "FFT", "axis 2")
	refuses(t, func() { a.IFFT(1, -1) }, "IFFT", "axis")
	refuses(t, func() { xp.Ones(0, 3).FFT() }, "axis 0 has length 0")
	refuses(t, func() { a.Mul(1i).RFFT() }, "RFFT", "real values", "complex")
	refuses(t, func() { xp.From(1.0).RFFT() }, "no axis")
	refuses(t, func() { a.IRFFT(0) }, "IRFFT", "n is 0")
	refuses(t, func() { a.IRFFT(1 << 39) }, "out of memory")
	refuses(t, func() { xp.FFTFreq(0, 1) }, "n is 0")
	refuses(t, func() { xp.FFTFreq(4, 0) }, "spacing")
	refuses(t, func() { xp.FFTFreq(4, 1, 5) }, "only a DType and a Layout")
	refuses(t, func() { xp.FFTFreq(4, 1, xp.Int32) }, "int32")
}
