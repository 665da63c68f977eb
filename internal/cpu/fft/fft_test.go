package fft

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"
)

func serial(n int, task func(int)) error {
	for i := range n {
		task(i)
	}
	return nil
}

func noise(n int) Complex[complex128] {
	r, values := rand.New(rand.NewPCG(1, uint64(n))), make([]complex128, n)
	for i := range values {
		values[i] = complex(r.NormFloat64(), r.NormFloat64())
	}
	return values
}

// definition returns one value of the transform of a strided line, by a compensated sum.
func definition(x []complex128, n, stride, k int, sign float64) (sum complex128) {
	var lost complex128
	for j := range n {
		turns := float64((j*k+n/2)%n-n/2) / float64(n)
		term := x[j*stride]*cmplx.Rect(1, sign*2*math.Pi*turns) - lost
		next := sum + term
		sum, lost = next, next-sum-term
	}
	return sum
}

func TestEveryLengthErrsByAFewULPsTimesItsLogarithm(t *testing.T) {
	axes := []Axis{{1, 61 * 59, 1}, {1, 8191, 2}, {2, 8209, 2}, {2, 3 << 13, 2}, {1, 7 * 11 * 13 * 17, 1}, {1, 100_003, 1}}
	for n := 2; n <= 260; n++ {
		axes = append(axes, Axis{1 + n%3, n, 1 + n%5})
	}
	for _, a := range axes {
		for _, sign := range []float64{-1, 1} {
			x := noise(a.Outer * a.N * a.Inner)
			y := make(Complex[complex128], len(x))
			if err := a.Transform(x, y, sign > 0, noise(Work(a.N)), serial); err != nil {
				t.Fatal(err)
			}
			bound := 0x1p-52 * (2 + math.Log2(float64(a.N))) * math.Sqrt(2*float64(a.N))
			for i := len(x) - 1; i >= 0; i -= 1 + len(x)/9 {
				k := i / a.Inner % a.N
				if want := definition(x[i-k*a.Inner:], a.N, a.Inner, k, sign); !(cmplx.Abs(y[i]-want) <= bound) {
					t.Fatalf("%+v, sign %v: element %d is %v, want %v", a, sign, i, y[i], want)
				}
			}
		}
	}
}

func BenchmarkLine(b *testing.B) {
	for _, a := range []Axis{{1 << 14, 128, 1}, {1, 128, 1 << 14}, {1, 1 << 20, 1}, {1, 1_000_003, 1}} {
		b.Run(fmt.Sprint(a), func(b *testing.B) {
			x, y, work := noise(a.Outer*a.N*a.Inner), noise(a.Outer*a.N*a.Inner), noise(Work(a.N))
			for b.Loop() {
				if err := a.Transform(x, y, false, work, serial); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
