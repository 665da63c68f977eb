package gpu

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/xrepl-go/xrepl/cuda/internal/sample"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

const edges = 72 // values of each dtype

// edgeValues returns the values at which ops have their special cases, and then random ones.
func edgeValues(t kernel.DType) []byte {
	inf, negativeZero := math.Inf(1), math.Copysign(0, -1)
	floats := []float64{0, negativeZero, 1, -2.5, inf, -inf, math.NaN(), 1e300, -1, 0.5, -0.5, 1.5, 2, -2, 3, -3, 10, 1000, 23, 33, -3.5, 0.49999999999999994,
		math.MaxFloat64, -math.MaxFloat64, math.MaxFloat32, 0x1p-1074, -0x3p-1074, 0x1p-1022, 0x1p-149, 0x1p-126, 7.038531e-26, 1e-200,
		0x1p31, -0x1p31 - 1, 0x1p32 + 5, 0x1p52 + 1, -0x1p53 + 1, 0x1p63, -0x1p63, 0x1.8p63, 0x1p64, 300.7, -129.5, 1023, -1074, 720, -745, 171.5}
	integers := []int64{0, 1, -1, 2, -2, 3, -3, 7, 8, 15, 16, 22, 31, 32, 33, 63, 64, 65, 127, -128, 255, 200, -201, 308, 309, -323, -324, -320, -1074, -1075, 1023, 1024, 1400,
		2098, -2099, math.MaxInt16, math.MinInt16, math.MaxInt32, math.MinInt32, 1 << 32, 1<<32 + 1, math.MaxInt64, math.MinInt64, 1<<60 + 1<<36 + 1}
	r, data := rand.New(rand.NewPCG(1, uint64(t))), make([]byte, edges*t.Size())
	for len(floats) < edges {
		floats = append(floats, r.NormFloat64()*math.Pow(4, float64(len(floats)%4-1)))
	}
	for len(integers) < edges {
		integers = append(integers, int64(r.Uint64())>>r.IntN(60))
	}
	for i := range edges {
		value := kernel.Int(integers[i])
		switch {
		case t.Kind() == kernel.KindFloat:
			value = kernel.Float(floats[i])
		case t.Kind() == kernel.KindComplex && i < 49:
			value = kernel.Complex(complex(floats[i/7], floats[i%7]))
		case t.Kind() == kernel.KindComplex:
			value = kernel.Complex(complex(floats[i], floats[r.IntN(edges)]))
		}
		value.Cast(t).Put(data, i)
	}
	return data
}

// inexact are the functions that come from CUDA's library, or from the host's in the emulator.
var inexact = strings.Fields(`Acos Acosh Asin Asinh Atan Atan2 Atanh Cbrt Cos Cosh Erf Erfc Erfcinv Erfinv Exp Exp2 Expm1 Gamma J0 J1 Jn
	Lgamma.0 Log Log10 Log1p Log2 Pow Sin Sincos.0 Sincos.1 Sinh Tan Tanh Y0 Y1 Yn`)

// tolerance returns the share by which an operation may miss Go's result, where x and y are its arguments if those are float64.
// It is not held to tiny ones, for which Go's own Log, Atan2 and J1 are far off.
func tolerance(operation string, x, y float64) (share float64, held bool) {
	name, dtype, _ := strings.Cut(strings.TrimPrefix(operation, "math."), " ")
	tiny := func(x float64) bool { return x != 0 && math.Abs(x) < 1e-20 }
	switch {
	case !slices.Contains(inexact, name), name == "Pow" && (y == math.Trunc(y) || math.Abs(y) == 0.5):
		return 0, true
	case dtype == "float32":
		return 2e-7, true
	case name == "Jn" || name == "Yn":
		return 1e-8, !tiny(y)
	case name[0] == 'J' || name[0] == 'Y':
		return 1e-8, !tiny(x)
	}
	return 1e-11, !tiny(x)
}

// fusedByGo are the operations within which Go fuses products with sums, on processors other than x86-64. No GPU does.
var fusedByGo = []string{"Mul complex128", "Div complex64", "Div complex128", "math.Hypot float64", "math/cmplx.Abs complex128"}

// differByFusing reports whether two results are as near as those of such an operation must be.
func differByFusing(operation string, got, want kernel.Scalar) bool {
	x, y := got.Complex128(), want.Complex128()
	near := cmplx.IsInf(x) == cmplx.IsInf(y) && (cmplx.IsInf(y) || cmplx.Abs(x-y) <= 1e-15*cmplx.Abs(y))
	return near && runtime.GOARCH != "amd64" && slices.Contains(fusedByGo, operation)
}

// same takes all NaNs for one. Zeros and infinities must be Go's, whatever the tolerance.
func same(got, want kernel.Scalar, tolerance float64) bool {
	if got.Type.Kind() < kernel.KindFloat {
		return got == want
	}
	near := func(x, y float64) bool {
		if x == 0 && y == 0 || math.IsInf(y, 0) {
			return math.Float64bits(x) == math.Float64bits(y)
		}
		return x != x && y != y || math.Abs(x-y) <= tolerance*max(math.Abs(y), 1e-300)
	}
	x, y := got.Complex128(), want.Complex128()
	return near(real(x), real(y)) && near(imag(x), imag(y))
}

func TestEveryOperationGivesWhatGoDoes(t *testing.T) {
	t.Parallel()
	const threads = edges * edges
	k, operations := sample.Operations()
	arrays := make([][]byte, len(k.Arrays))
	for i := 0; i < len(arrays); i += 2 {
		arrays[i] = edgeValues(k.Arrays[i].DType)
	}
	for _, o := range operations {
		arrays[o.Array] = make([]byte, (o.Row+1)*threads*k.Arrays[o.Array].DType.Size())
	}
	in := input(k, gokernel.Grid{League: threads, Size: 1}, nil, arrays...)
	_, want := replayed(t, in)
	floats := unsafe.Slice((*float64)(unsafe.Pointer(&edgeValues(kernel.Float64)[0])), edges)
	onEachGPU(t, nil, func(t *testing.T, d device.Device) {
		_, _, got := begin(t, d, in, false).end(t)
		for _, o := range operations {
			dtype := k.Arrays[o.Array].DType
			for i := range threads {
				x, y := kernel.ScalarAt(got[o.Array], dtype, o.Row*threads+i), kernel.ScalarAt(want[o.Array], dtype, o.Row*threads+i)
				if x == y || differByFusing(o.Name, x, y) {
					continue
				}
				if share, held := tolerance(o.Name, floats[i%edges], floats[i/edges]); held && !same(x, y, share) {
					t.Errorf("%s of values %d and %d is %v, want %v", o.Name, i%edges, i/edges, x, y)
					break
				}
			}
		}
	})
}
