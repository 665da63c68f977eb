package vector

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/xrepl-go/xrepl/internal/cpu/simd"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func powers(x, y []float64) []float64 {
	loop, _ := Apply(kernel.Pow, kernel.Signature{In: [3]kernel.DType{kernel.Float64, kernel.Float64}, Out: kernel.Float64})
	results := make([]float64, len(x))
	loop.Run(len(x), pointer(results), pointer(x), pointer(y), nil)
	return results
}

func TestFloat64PowerErrorsAreWithinOneULP(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	x, y := make([]float64, *samples), make([]float64, *samples)
	for i := range x {
		// The logarithm's error is largest near √2, and counts most where the result is huge or tiny.
		x[i] = []float64{4 * random.Float64(), math.Sqrt2 + random.NormFloat64()/100, 1 + random.NormFloat64()/1e9, math.Exp2(2090*random.Float64() - 1070)}[i%4]
		log, _ := bigLog(x[i]).Float64()
		y[i] = (2*random.Float64() - 1) * []float64{1, 30, 708}[i%3] / log
	}
	worst := 0.0
	for i, got := range powers(x, y) {
		worst = max(worst, ulpsFrom(got, bigExp(wide(0).Mul(bigLog(x[i]), wide(y[i])))))
	}
	if t.Logf("%.3f ULPs", worst); worst > 1 {
		t.Error("that is above 1")
	}
}

func TestAPowerThatAFloat64CanHoldIsExact(t *testing.T) {
	var x, y, want []float64
	add := func(base, exponent, power float64) {
		x, y, want = append(x, base), append(y, exponent), append(want, power)
	}
	for base := 2.0; base < 3000; base++ {
		for n, power := 0.0, 1.0; power < 1<<53; n, power = n+1, power*base {
			add(base, n, power)
			add(base*base, n/2, power)
			add(-base/4096, n, math.Ldexp(power, -12*int(n))*(1-2*math.Mod(n, 2)))
		}
	}
	for n := -1074; n < 1024; n++ {
		add(2, float64(n), math.Ldexp(1, n))
	}
	for n := range 23 {
		add(10, float64(n), math.Pow10(n))
	}
	for level := range simd.EachLevel() {
		for i, got := range powers(x, y) {
			if got != want[i] {
				t.Fatalf("%v to the %v in %v is %v, want %v", x[i], y[i], level, got, want[i])
			}
		}
	}
}

func TestSpecialPowersAreThoseOfC(t *testing.T) {
	values := []float64{0, 5e-324, 0.5, 1, 2, 3, 1<<52 + 1, 1 << 53, math.MaxFloat64, math.Inf(1), math.NaN()}
	for level := range simd.EachLevel() {
		for i := range 4 * len(values) * len(values) {
			base, exponent := values[i/4%len(values)]*float64(1-i%2*2), values[i/4/len(values)]*float64(1-i&2)
			x, y := make([]float64, 16), make([]float64, 16)
			for lane := range x {
				x[lane], y[lane] = base, exponent
			}
			got, want := powers(x, y)[0], math.Pow(base, exponent)
			if is, met := special(got, want); !met && (is || !(math.Abs(got/want-1) < 1e-15)) {
				t.Errorf("%v to the %v in %v is %v, want %v", base, exponent, level, got, want)
			}
		}
	}
}
