package vector

import (
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/cpu/simd"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

var (
	every   = flag.Uint64("every", 20011, "try one in so many float32 values")
	samples = flag.Int("samples", 600, "try so many float64 values")
)

// functions holds the bounds in ULPs that docs/cpu.md states.
var functions = []struct {
	op               *kernel.Op
	double           func(float64) float64
	exact            func(x float64) *big.Float
	single, twofold  float64
	least, reachBits int // the exponents between which the float64 sample lies
}{
	{kernel.Exp, math.Exp, func(x float64) *big.Float { return bigExp(wide(x)) }, 1.1, 1.1, -8, 10},
	{kernel.Log, math.Log, bigLog, 1, 1, -1074, 1024},
	{kernel.Sin, kernel.Sine, func(x float64) *big.Float { return bigSin(x, 0) }, 1.5, 1.5, -8, 40},
	{kernel.Cos, kernel.Cosine, func(x float64) *big.Float { return bigSin(x, 1) }, 1.5, 1.5, -8, 40},
	{kernel.Tanh, math.Tanh, bigTanh, 1.3, 1.3, -8, 5},
}

func apply[T float](op *kernel.Op, t kernel.DType, dst, x []T) {
	loop, _ := Apply(op, kernel.Signature{In: [3]kernel.DType{t}, Out: t})
	loop.Run(len(x), pointer(dst), pointer(x), nil, nil)
}

// The tests hold the formulas on every processor.
func init() { fuses = true }

func TestWithoutAFusedMultiplyAddTheRowsFunctionsRun(t *testing.T) {
	fuses = false
	defer func() { fuses = true }()
	x, got, want := make([]float64, points), make([]float64, points), make([]float64, points)
	for i := range x {
		x[i] = float64(i+1) / 300
	}
	for _, f := range functions {
		row, _ := f.op.Loop(kernel.Signature{In: [3]kernel.DType{kernel.Float64}, Out: kernel.Float64})
		row(points, pointer(want), pointer(x), nil, nil)
		if apply(f.op, kernel.Float64, got, x); !slices.Equal(got, want) {
			t.Errorf("%s does not have its row's bits", f.op.Name)
		}
	}
}

// special reports whether a result is one that must be met exactly, and whether it is.
func special(got, want float64) (is, met bool) {
	return want == 0 || !(math.Abs(want) <= math.MaxFloat64), math.Float64bits(got) == math.Float64bits(want) || math.IsNaN(got) && math.IsNaN(want)
}

func TestFloat32ErrorsAreWithinTheirBounds(t *testing.T) {
	for _, f := range functions {
		t.Run(f.op.Name, func(t *testing.T) {
			t.Parallel()
			x, y, worst, at := make([]float32, 4096), make([]float32, 4096), 0.0, float32(0)
			for bits := uint64(0); bits < 1<<32; {
				for i := range x {
					x[i], bits = math.Float32frombits(uint32(bits)), bits+*every
				}
				apply(f.op, kernel.Float32, y, x)
				for i := range x {
					got, want := float64(y[i]), f.double(float64(x[i]))
					place := math.Float64frombits(max(math.Float64bits(want)>>52&0x7ff, 1023-126)<<52) * 0x1p-23
					ulps := math.Abs(got-want) / place
					if is, met := special(got, float64(float32(want))); is && met {
						continue
					}
					if math.IsNaN(ulps) || math.Signbit(got) != math.Signbit(want) {
						t.Fatalf("at %v it is %v, want %v", x[i], got, want)
					}
					if ulps > worst {
						worst, at = ulps, x[i]
					}
				}
			}
			if t.Logf("%v: %.3f ULPs at %v", simd.Active(), worst, at); worst > f.single {
				t.Errorf("that is above %v", f.single)
			}
		})
	}
}

func ulpsFrom(got float64, want *big.Float) float64 {
	miss := wide(0).Sub(wide(got), want)
	ulps, _ := miss.SetMantExp(miss.Abs(miss), 53-max(want.MantExp(nil), -1021)).Float64()
	return ulps
}

func TestFloat64ErrorsAreWithinTheirBounds(t *testing.T) {
	for _, f := range functions {
		t.Run(f.op.Name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(5, 6))
			x, y, worst, at := make([]float64, *samples), make([]float64, *samples), 0.0, 0.0
			for i := range x {
				switch x[i] = math.Ldexp(random.Float64(), f.least+random.IntN(f.reachBits-f.least+1)); {
				case i%2 == 0:
					x[i] = 2 * random.Float64()
				case i%6 == 1 && f.reachBits == 40: // beside a zero of the sine or the cosine
					x[i] = math.Floor(x[i]/2) * (math.Pi / 2)
				}
				if f.op != kernel.Log && random.IntN(2) == 0 {
					x[i] = -x[i]
				}
			}
			apply(f.op, kernel.Float64, y, x)
			for i := range x {
				if x[i] == 0 {
					continue
				}
				want := f.exact(x[i])
				rounded, _ := want.Float64()
				if is, met := special(y[i], rounded); is && met {
					continue
				}
				if ulps := ulpsFrom(y[i], want); ulps > worst {
					worst, at = ulps, x[i]
				}
			}
			if t.Logf("%v: %.3f ULPs at %v", simd.Active(), worst, at); worst > f.twofold {
				t.Errorf("that is above %v", f.twofold)
			}
		})
	}
}

func TestSpecialValuesAreThoseOfC(t *testing.T) {
	inf, nan, minusZero := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	for op, cases := range map[*kernel.Op][][2]float64{
		kernel.Exp:  {{0, 1}, {minusZero, 1}, {inf, inf}, {-inf, 0}, {nan, nan}, {1e30, inf}, {-1e30, 0}, {710, inf}, {-746, 0}},
		kernel.Log:  {{0, -inf}, {minusZero, -inf}, {inf, inf}, {-inf, nan}, {nan, nan}, {1, 0}, {-0x1p-149, nan}},
		kernel.Sin:  {{0, 0}, {minusZero, minusZero}, {inf, nan}, {-inf, nan}, {nan, nan}, {-0x1p-149, -0x1p-149}},
		kernel.Cos:  {{0, 1}, {minusZero, 1}, {inf, nan}, {-inf, nan}, {nan, nan}},
		kernel.Tanh: {{0, 0}, {minusZero, minusZero}, {inf, 1}, {-inf, -1}, {nan, nan}, {-0x1p-149, -0x1p-149}, {1e30, 1}},
	} {
		for level := range simd.EachLevel() {
			for _, c := range cases {
				singles, doubles := make([]float32, 16), make([]float64, 16)
				singles[3], doubles[3] = float32(c[0]), c[0]
				apply(op, kernel.Float32, singles, singles)
				apply(op, kernel.Float64, doubles, doubles)
				for _, got := range []float64{float64(singles[3]), doubles[3]} {
					if _, met := special(got, c[1]); !met {
						t.Errorf("%v(%v) in %v is %v, want %v", op, c[0], level, got, c[1])
					}
				}
			}
		}
	}
}

// These are computed in float64, so they round as their rows do, but for a result that lies half-way.
func TestFloat32PowersAndLogarithmsAreThoseOfTheirRows(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	x, y := sample(random, kernel.Float32), sample(random, kernel.Float32)
	for i := range points / 2 {
		base := float64(2 + i%2*8)
		kernel.Float([]float64{math.Pow(base, float64(i%11)), random.NormFloat64(), random.Float64()}[i/200%3]).Cast(kernel.Float32).Put(x, i)
		kernel.Float(float64(random.IntN(13)-6)/float64(1+i/400)).Cast(kernel.Float32).Put(y, i)
	}
	for _, op := range []*kernel.Op{kernel.Pow, kernel.Log2, kernel.Log10} {
		sig, _ := op.Resolve([]kernel.DType{kernel.Float32, kernel.Float32}[:op.Arity]...)
		row := func(n int, dst, _, _, _ unsafe.Pointer) {
			for i := range n {
				args := []kernel.Scalar{kernel.ScalarAt(x, kernel.Float32, i), kernel.ScalarAt(y, kernel.Float32, i)}
				op.Eval(sig, args[:op.Arity]...).Put(elements[byte](dst, 4*n), i)
			}
		}
		loop, _ := Apply(op, sig)
		check(t, op.Name, loop, row, sig, [3][]byte{x, y})
	}
}

func TestFMAOfFloat32RoundsOnce(t *testing.T) {
	// The product lies half-way between two float32s, and the addend is too small for a float64 sum to keep.
	const x, below, above = 1 + 0x1p-12, 1 + 0x1p-11, 1 + 0x1p-11 + 0x1p-23
	for _, c := range [][4]float32{{x, x, 0x1p-80, above}, {x, x, -0x1p-80, below}, {x, x, 0, below}, {-x, x, -0x1p-80, -above}} {
		if got := fma32(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%x*%x + %x is %x, want %x", c[0], c[1], c[2], got, c[3])
		}
	}
}

func wide(x float64) *big.Float { return new(big.Float).SetPrec(192).SetFloat64(x) }

// bigExp sums the series of a small part of x, and squares it.
func bigExp(x *big.Float) *big.Float {
	const halvings = 24
	part, sum := wide(0).SetMantExp(x, -halvings), wide(1)
	for k := 10.0; k > 0; k-- {
		sum.Add(sum.Quo(sum.Mul(sum, part), wide(k)), wide(1))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// bigLog takes a step of Newton's method.
func bigLog(x float64) *big.Float {
	fraction, exponent := math.Frexp(x)
	guess := wide(math.Log(fraction) + float64(exponent)*math.Ln2)
	ratio := wide(0).Quo(wide(x), bigExp(guess))
	return guess.Add(guess, ratio.Sub(ratio, wide(1)))
}

func bigTanh(x float64) *big.Float {
	e := bigExp(wide(2 * x))
	return e.Quo(wide(0).Sub(e, wide(1)), wide(0).Add(e, wide(1)))
}

// bigSin returns the sine of x and some quarter turns.
func bigSin(x, quarters float64) *big.Float {
	pi, _ := wide(0).SetString("3.14159265358979323846264338327950288419716939937510582097494459")
	halves := math.Round(x/math.Pi + quarters/2)
	rest := wide(0).Sub(wide(x), pi.Mul(pi, wide(halves-quarters/2)))
	square, sum := wide(0).Mul(rest, rest), wide(1)
	for k := 30.0; k > 0; k -= 2 {
		sum.Sub(wide(1), sum.Quo(sum.Mul(sum, square), wide(k*(k+1))))
	}
	return sum.Mul(sum.Mul(sum, rest), wide(1-2*math.Abs(math.Mod(halves, 2))))
}
