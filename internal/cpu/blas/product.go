package blas

import (
	"math"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Library is a BLAS. Its zero value is gonum.
type Library struct {
	Path    string // of OpenBLAS
	Version string // "OpenBLAS 0.3.30"

	gemm [kernel.NumDTypes]uintptr
}

// product is one product of a batch. Its matrices begin at the first bytes of a, b and c.
type product struct {
	device.Gemm
	a, b, c []byte
}

// Multiply carries g out on the bytes of its three spans.
func (l *Library) Multiply(g device.Gemm, a, b, c []byte) {
	g.A.Offset, g.B.Offset, g.C.Offset = 0, 0, 0
	multiply := l.multiply
	if g.Type.IsHalf() {
		multiply = newWidener(l, g).multiply
	}
	size := g.Type.Size()
	for i := range g.Batch {
		multiply(product{g, a[i*g.A.Stride*size:], b[i*g.B.Stride*size:], c[i*g.C.Stride*g.OutType.Size():]})
	}
}

// tiny reports whether calling a library would take longer than plain loops.
func (p product) tiny() bool { return p.M*p.N*p.K <= 64 }

func (l *Library) multiply(p product) {
	if gemm := l.gemm[p.Type]; gemm != 0 && !p.tiny() && max(p.M, p.N, p.K, p.A.Lead, p.B.Lead, p.C.Lead) <= math.MaxInt32 {
		p.byOpenBLAS(gemm)
	} else {
		p.byGonum()
	}
}
