package blas

import (
	"unsafe"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

type number interface {
	float32 | float64 | complex64 | complex128
}

type gemmOf[T number] func(tA, tB blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)

func (p product) byGonum() {
	if p.N == 1 && p.B.Lead == 1 { // as a transposed row, the vector gets gonum's loop along K
		p.B.Transposed, p.B.Lead = true, p.K
	}
	var g gonum.Implementation
	switch p.Type {
	case kernel.Float32:
		runGonum(p, g.Sgemm)
	case kernel.Float64:
		runGonum(p, g.Dgemm)
	case kernel.Complex64:
		runGonum(p, g.Cgemm)
	default:
		runGonum(p, g.Zgemm)
	}
}

func runGonum[T number](p product, gemm gemmOf[T]) {
	a, b, c := elements[T](p.a), elements[T](p.b), elements[T](p.c)
	if p.tiny() {
		byLoops(&p, a, b, c)
		return
	}
	if p.K > longestSum && p.M*p.N <= largestHalved {
		byHalves(p, gemm)
		return
	}
	var beta T
	if p.Add {
		beta = 1
	}
	gemm(transpose(p.A.Transposed), transpose(p.B.Transposed), p.M, p.N, p.K, 1, a, p.A.Lead, b, p.B.Lead, beta, c, p.C.Lead)
	addSkipped(p, a, b, c)
}

// gonum adds along K one term after another, which in float32 loses whole digits over millions of terms.
const (
	longestSum    = 1 << 12
	largestHalved = 1 << 18 // elements of C, of which each level of halving needs a copy
)

// byHalves adds up the products of the two halves of K.
func byHalves[T number](p product, gemm gemmOf[T]) {
	size, first, second := p.Type.Size(), p, p
	first.K = p.K / 2
	second.K, second.Add, second.C.Lead = p.K-first.K, false, p.N
	second.a, second.b, second.c = p.a[p.A.At(0, first.K)*size:], p.b[p.B.At(first.K, 0)*size:], make([]byte, p.M*p.N*size)
	runGonum(first, gemm)
	runGonum(second, gemm)
	c := elements[T](p.c)
	for at, term := range elements[T](second.c) {
		c[p.C.At(at/p.N, at%p.N)] += term
	}
}

func byLoops[T number](p *product, a, b, c []T) {
	for i := range p.M {
		for j := range p.N {
			var sum T
			if p.Add {
				sum = c[p.C.At(i, j)]
			}
			for k := range p.K {
				sum += a[p.A.At(i, k)] * b[p.B.At(k, j)]
			}
			c[p.C.At(i, j)] = sum
		}
	}
}

// addSkipped adds the products of A's zeros with B's NaNs and infinities, since gonum skips those zeros.
func addSkipped[T number](p product, a, b, c []T) {
	for k := range p.K {
		for j := range p.N {
			y := b[p.B.At(k, j)]
			if y*0 == 0 {
				continue
			}
			for i := range p.M {
				if x := a[p.A.At(i, k)]; x == 0 {
					c[p.C.At(i, j)] += x * y
				}
			}
		}
	}
}

func transpose(transposed bool) blas.Transpose {
	if transposed {
		return blas.Trans
	}
	return blas.NoTrans
}

func elements[T number](data []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), len(data)/int(unsafe.Sizeof(T(0))))
}
