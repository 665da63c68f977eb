package blas

import (
	"cmp"
	"runtime"

	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

const (
	// taskWork is the fewest multiplications that are worth a task.
	taskWork = 1 << 19
	// A C of up to smallOutput elements has its sums cut into parts, of which partsOutput elements exist at a time.
	smallOutput = 1 << 14
	partsOutput = 1 << 20
	minPart     = 1 << 10
	maxParts    = 1 << 10
)

// block is a product, or a part of one.
type block[F float] struct {
	*routines[F]
	c, a, b matrix[F]
	m, n, k int
	add     bool
	method  method
}

// method is how the blocks of a product are multiplied.
type method uint8

const (
	packed   method = iota // by tiles, from a copy of B that stays in the cache
	streamed               // by tiles, from a few rows of B at a time, since few rows of A use them
	dotted                 // by dot products, since A or B is a few lines, and both are dense along the sums
)

func (b block[F]) choose() method {
	const fewDots, fewRows = 3, 6
	switch {
	case b.a.column == 1 && b.b.row == 1 && min(b.m, b.n) <= fewDots && b.k >= 8*min(b.m, b.n):
		return dotted
	case b.m <= fewRows && b.b.column == 1 && b.n > nearLead:
		return streamed
	}
	return packed
}

func (b block[F]) multiply() {
	if b.method == dotted {
		b.byDots()
	} else {
		b.byTiles()
	}
}

func matrixOf[F float](data []byte, m device.Matrix) matrix[F] {
	if m.Transposed {
		return matrix[F]{elements[F](data), 1, m.Lead}
	}
	return matrix[F]{elements[F](data), m.Lead, 1}
}

func byVectors[F float](r *routines[F], p product, parallel cores.Parallel) error {
	if p.Type.Kind() == kernel.KindComplex {
		return complexByVectors(r, p, parallel)
	}
	return block[F]{r, matrixOf[F](p.c, p.C), matrixOf[F](p.a, p.A), matrixOf[F](p.b, p.B), p.M, p.N, p.K, p.Add, packed}.share(parallel)
}

// share chooses a method, and cuts the block into tasks.
func (b block[F]) share(parallel cores.Parallel) error {
	if b.n == 1 && b.a.column > 1 && b.c.row == 1 { // a row times rows, which is the way that they lie
		b.c, b.a, b.b, b.m, b.n = matrix[F]{b.c.data, b.m, 1}, b.b.transposed(), b.a.transposed(), 1, b.m
	}
	if b.narrower != nil && b.n <= b.narrower.lanes {
		b.routines = b.narrower
	}
	b.method = b.choose()
	outputs := b.m * b.n
	if part := max(minPart, taskWork/outputs, b.k/min(maxParts, max(1, partsOutput/outputs))); outputs <= smallOutput && b.k >= 2*part {
		return b.inParts(intmath.RoundUp(part, minPart), parallel)
	}
	height, width := b.shares()
	across := intmath.CeilDiv(b.n, width)
	if height >= b.m && across == 1 {
		b.multiply()
		return nil
	}
	return parallel(intmath.CeilDiv(b.m, height)*across, func(task int) {
		i, j := task/across*height, task%across*width
		b.part(i, j, min(height, b.m-i), min(width, b.n-j)).multiply()
	})
}

func (b block[F]) part(i, j, m, n int) block[F] {
	b.c, b.a, b.b, b.m, b.n = b.c.from(i, j), b.a.from(i, 0), b.b.from(0, j), m, n
	return b
}

// terms returns the block with only k terms of each sum, from the first on.
func (b block[F]) terms(first, k int) block[F] {
	b.a, b.b, b.k, b.add = b.a.from(0, first), b.b.from(first, 0), k, b.add || first > 0
	return b
}

// shares returns the size of a task's part of C: as large as leaves several tasks for each core.
func (b block[F]) shares() (height, width int) {
	const minWidth = 64
	height, width = b.m, min(b.n, b.widest())
	for intmath.CeilDiv(b.m, height)*intmath.CeilDiv(b.n, width) < 8*runtime.GOMAXPROCS(0) && height*max(width, b.lanes)*b.k >= 2*taskWork {
		switch {
		case height > stripRows && (height >= width || width <= minWidth):
			height = intmath.RoundUp(intmath.CeilDiv(height, 2), stripRows)
		case width > minWidth:
			width = intmath.RoundUp(intmath.CeilDiv(width, 2), minWidth)
		default:
			return height, width
		}
	}
	return height, width
}

// inParts gives each task some terms of all the sums, and adds what they find in order.
func (b block[F]) inParts(terms int, parallel cores.Parallel) error {
	parts, pitch := intmath.CeilDiv(b.k, terms), intmath.RoundUp(b.m*b.n, 2*cores.LineBytes/sizeOf[F]())
	sums, loan := cores.Borrow[F](parts * pitch)
	defer loan.End()
	err := parallel(parts, func(i int) {
		part := b.terms(i*terms, min(terms, b.k-i*terms))
		part.c, part.add = matrix[F]{sums[i*pitch:], b.n, 1}, false
		part.multiply()
	})
	return cmp.Or(err, parallel(intmath.CeilDiv(b.m*b.n, minPart), func(task int) {
		var totals [minPart]float64
		first := task * minPart
		n := min(minPart, b.m*b.n-first)
		for i := range parts {
			for at, sum := range sums[i*pitch+first:][:n] {
				totals[at] += float64(sum)
			}
		}
		for at, total := range totals[:n] {
			b.c.from((first+at)/b.n, (first+at)%b.n).put(total, b.add)
		}
	}))
}

// put sets the first element, or adds to it.
func (m matrix[F]) put(value float64, add bool) {
	if add {
		value += float64(m.data[0])
	}
	m.data[0] = F(value)
}
