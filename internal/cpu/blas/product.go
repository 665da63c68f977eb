package blas

import (
	"math"

	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/cpu/simd"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Library is a system's BLAS. Its zero value is none.
type Library struct {
	Path    string
	Version string // "OpenBLAS 0.3.30"

	gemm [kernel.NumDTypes]uintptr
}

// Fallback names what multiplies where there is no library.
func Fallback() string {
	if level := simd.Active(); level > simd.Portable {
		return "xrepl's own " + level.String() + " routines"
	}
	return "gonum"
}

// product is one product of a batch. Its matrices begin at the first bytes of a, b and c.
type product struct {
	device.Gemm
	a, b, c []byte
}

// multiplier carries products out. It calls find only for those that a library is best at.
type multiplier struct {
	find     func() *Library
	parallel cores.Parallel
}

// Multiply carries g out on the bytes of its three spans.
func Multiply(g device.Gemm, a, b, c []byte, parallel cores.Parallel) error {
	return multiplier{Find, parallel}.batch(product{g, a, b, c})
}

// batch shares out the products where they are small, and else each product.
func (m multiplier) batch(p product) error {
	p.A.Offset, p.B.Offset, p.C.Offset = 0, 0, 0
	work := p.M * p.N * p.K
	each := max(1, taskWork/(work+tinyWork*64))
	if p.Batch <= each || work > loneWork || p.C.Stride == 0 {
		return m.inTurn(p, 0, p.Batch)
	}
	return m.parallel.Try(intmath.CeilDiv(p.Batch, each), func(i int) error {
		return multiplier{m.find, cores.Serial}.inTurn(p, i*each, min(p.Batch, (i+1)*each))
	})
}

func (m multiplier) inTurn(p product, first, end int) (err error) {
	multiply := m.multiply
	if p.Type.IsHalf() {
		multiply = newWidener(m, p.Gemm).multiply
	}
	size := p.Type.Size()
	for i := first; i < end && err == nil; i++ {
		err = multiply(product{p.Gemm, p.a[i*p.A.Stride*size:], p.b[i*p.B.Stride*size:], p.c[i*p.C.Stride*p.OutType.Size():]})
	}
	return err
}

const (
	// Up to tinyWork multiplications, calling any routine takes longer than plain loops.
	tinyWork = 64
	// Up to loneWork, each product of a batch is left to one core.
	loneWork = 1 << 21
	// Up to smallWork, or with a side of up to skinnySide, the package's own routines are as quick on real numbers
	// as a library's, whose threads have to wake and then wait for one another.
	smallWork  = 1 << 25
	skinnySide = 32
)

func (p product) tiny() bool { return p.M*p.N*p.K <= tinyWork }

func (m multiplier) multiply(p product) error {
	level := simd.Active()
	own := level > simd.Portable && !p.tiny()
	small := p.Type.Kind() == kernel.KindFloat && (p.M*p.N*p.K <= smallWork || min(p.M, p.N, p.K) <= skinnySide)
	if fits := max(p.M, p.N, p.K, p.A.Lead, p.B.Lead, p.C.Lead) <= math.MaxInt32; fits && !p.tiny() && (!own || !small) {
		if gemm := m.find().gemm[p.Type]; gemm != 0 {
			p.byLibrary(gemm)
			return nil
		}
	}
	switch {
	case !own:
		p.byGonum()
		return nil
	case p.Type.Component() == kernel.Float32:
		return byVectors(singles[level], p, m.parallel)
	default:
		return byVectors(doubles[level], p, m.parallel)
	}
}
