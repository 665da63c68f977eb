package blas

import (
	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/intmath"
)

const (
	// dotTerms is the most terms that one call sums. The few lines then stay in the first cache.
	dotTerms = 1 << 11
	// dotBytes of the many lines are taken with each of the few before the next are.
	dotBytes = 64 << 10
	maxDots  = 256
)

// byDots multiplies a block whose factors are both dense along the sums.
func (b block[F]) byDots() {
	if b.m < b.n {
		b.c, b.a, b.b, b.m, b.n = b.c.transposed(), b.b.transposed(), b.a.transposed(), b.n, b.m
	}
	sums, loan := cores.Borrow[F](maxDots + 4)
	defer loan.End()
	height := min(maxDots, intmath.RoundUp(dotBytes/sizeOf[F]()/min(b.k, dotTerms), 4))
	for i := 0; i < b.m; i += height {
		for k := 0; k < b.k; k += dotTerms {
			b.part(i, 0, min(height, b.m-i), b.n).terms(k, min(dotTerms, b.k-k)).someDots(sums)
		}
	}
}

func (b block[F]) someDots(sums []F) {
	for j := range b.n {
		x, grouped := b.b.from(0, j).first(b.k, 1), b.m&^3
		if grouped > 0 {
			b.dots(&sums[0], b.a.first(grouped, b.k), b.a.row, grouped/4, x, b.k)
		}
		for i := grouped; i < b.m; i++ { // as a group of four equal lines
			b.dots(&sums[i:][:4][0], b.a.from(i, 0).first(1, b.k), 0, 1, x, b.k)
		}
		c := b.c.from(0, j)
		for i, sum := range sums[:b.m] {
			if b.add {
				sum += c.data[i*c.row]
			}
			c.data[i*c.row] = sum
		}
	}
}
