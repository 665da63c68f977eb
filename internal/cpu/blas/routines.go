package blas

import (
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/cpu/simd"
)

type float interface{ float32 | float64 }

// tiles computes count tiles of C, or adds to them. A tile is some rows by one or two vectors, of whose last only
// last bytes count. B is read in whole vectors. The other integers but depth are bytes too: from row to row,
// from one term of a sum to the next, and from tile to tile.
type tiles[F float] func(c, a, b *F, cRow, aRow, aDepth, bDepth, depth, count, cStep, aStep, bStep, last int, add bool)

// routines is the vector code of one level and precision.
type routines[F float] struct {
	lanes     int
	narrower  *routines[F]  // those of the level before, if it has any
	tiles     [2][]tiles[F] // by vectors less one, and by rows; some are nil
	deal      func(dst *F, step int, src *F, lead, rows, panels int)
	dots      func(sums, a *F, lead, groups int, x *F, n int)
	transpose func(dst *F, pitch int, src *F, lead, n int) // of turnedBytes of lines
}

// turnedBytes is how much of each of its rows the routine transpose fills.
const turnedBytes = 32

// The portable level has none.
var (
	singles [simd.NumLevels]*routines[float32]
	doubles [simd.NumLevels]*routines[float64]
)

func sizeOf[F float]() int { return int(unsafe.Sizeof(F(0))) }

// matrix is elements by row and column, of which one stride is 1.
type matrix[F float] struct {
	data        []F
	row, column int
}

func (m matrix[F]) from(row, column int) matrix[F] {
	return matrix[F]{m.data[row*m.row+column*m.column:], m.row, m.column}
}

func (m matrix[F]) transposed() matrix[F] { return matrix[F]{m.data, m.column, m.row} }

// first returns the address of the first element, and panics unless the matrix reaches so far.
func (m matrix[F]) first(rows, columns int) *F {
	return &m.data[:(rows-1)*m.row+(columns-1)*m.column+1][0]
}
