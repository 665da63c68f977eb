package render

import (
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// product returns a Gemm of dense matrices.
func product(t kernel.DType, m, n, k int, transposed bool) device.Gemm {
	g := device.Gemm{Batch: 1, M: m, N: n, K: k, Type: t, OutType: t}
	if g.A.Lead, g.B.Lead, g.C.Lead = k, n, n; transposed {
		g.A.Transposed, g.A.Lead = true, m
	}
	return g
}

func TestOtherProductsAreLeftToBLAS(t *testing.T) {
	const long = skinnyLength
	for _, g := range []device.Gemm{
		product(f32, long-1, 8, 8, false), product(f32, long, 33, 8, false), product(kernel.Float64, long, 8, 17, false),
		product(f32, long, 8, 8, true), product(f32, 8, 8, long, false), product(kernel.Complex64, long, 2, 2, false),
	} {
		if _, err := Routine(g, 0); Skinny(g) || err == nil {
			t.Errorf("%+v is taken for skinny", g)
		}
	}
}
