package blas

import (
	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/intmath"
)

const (
	// A packed part of B is packedDepth rows of packedBytes, which is half the second cache of most processors.
	packedDepth = 256
	packedBytes = 1 << 10
	// A streamed part is so few rows that the processor foresees each, and so short that C's rows stay in the first cache.
	streamedDepth = 8
	streamedBytes = 16 << 10

	// stripRows is a multiple of each tile's.
	stripRows = 48
	// nearLead is the stride up to which lines are read across, with no copy.
	nearLead = 64
)

// widest returns the most columns that go through the tiles together.
func (b block[F]) widest() int {
	if b.method == streamed {
		return max(nearLead, streamedBytes/sizeOf[F]()/intmath.RoundUp(b.m, 2)*2/nearLead*nearLead)
	}
	return packedBytes / sizeOf[F]()
}

// panels is columns of B, two vectors to a panel.
type panels[F float] struct {
	matrix[F]     // the first
	step      int // to the next
}

func (b block[F]) byTiles() {
	depth, width := min(b.k, packedDepth), min(b.n, b.widest())
	if b.method == streamed {
		depth = min(b.k, streamedDepth)
	}
	packedSize := (depth + 1) * intmath.RoundUp(width, 2*b.lanes)
	room, loan := cores.Borrow[F](packedSize + depth*stripRows)
	defer loan.End()
	for j := 0; j < b.n; j += width {
		for k := 0; k < b.k; k += depth {
			b.part(0, j, b.m, min(width, b.n-j)).terms(k, min(depth, b.k-k)).inCache(room[:packedSize], room[packedSize:])
		}
	}
}

// inCache multiplies a block whose B fits packed, and whose strips of A fit strip.
func (b block[F]) inCache(packed, strip []F) {
	panel := 2 * b.lanes
	whole := b.n / panel * panel
	body, edge := panels[F]{b.b, panel}, panels[F]{}
	if near := b.b.column == 1 && (b.method == streamed || b.b.row <= nearLead); !near {
		body = b.pack(packed, b.b, b.n)
		edge.matrix = matrix[F]{packed[whole/panel*body.step:], panel, 1}
	} else if (b.k-1)*b.b.row+intmath.RoundUp(b.n, b.lanes) > len(b.b.data) { // else what lies beside B does no harm
		edge = b.pack(packed, b.b.from(0, whole), b.n-whole)
	} else if whole < b.n {
		edge.matrix = b.b.from(0, whole)
	}
	for i := 0; i < b.m; i += stripRows {
		s := b.part(i, 0, min(stripRows, b.m-i), b.n)
		if s.a.column > nearLead {
			for k := range b.k {
				copy(strip[k*stripRows:][:s.m], s.a.data[k*s.a.column:])
			}
			s.a = matrix[F]{strip, 1, stripRows}
		}
		if whole > 0 {
			s.run(body, 0, whole/panel, panel)
		}
		if whole < b.n {
			s.run(edge, whole, 1, b.n-whole)
		}
	}
}

// run computes count tiles of a width side by side, from a column on, in all the rows.
func (b block[F]) run(from panels[F], column, count, width int) {
	size, vectors := sizeOf[F](), intmath.CeilDiv(width, b.lanes)
	byRows, last := b.tiles[vectors-1], (width-(vectors-1)*b.lanes)*size
	panel := &from.data[:(count-1)*from.step+(b.k-1)*from.row+vectors*b.lanes][0]
	for i, rows := 0, len(byRows)-1; i < b.m; {
		for rows > b.m-i || byRows[rows] == nil || b.m-i == 8 && rows == 6 {
			rows--
		}
		down := 1
		if count == 1 {
			down = (b.m - i) / rows
		}
		c, a := matrix[F]{b.c.data[i*b.c.row+column:], b.c.row, 1}, b.a.from(i, 0)
		cStep, aStep, bStep := width, 0, from.step
		if count == 1 {
			cStep, aStep, bStep = rows*c.row, rows*a.row, 0
		}
		byRows[rows](c.first(down*rows, count*width), a.first(down*rows, b.k), panel,
			c.row*size, a.row*size, a.column*size, from.row*size, b.k, down*count, cStep*size, aStep*size, bStep*size, last, b.add)
		i += down * rows
	}
}

// pack copies the block's rows of n columns into panels, and fills the last one up with zeros.
func (b block[F]) pack(dst []F, src matrix[F], n int) panels[F] {
	panel := 2 * b.lanes
	// A row more keeps the panels from competing for the same sets of the cache.
	p, whole := panels[F]{matrix[F]{dst, panel, 1}, panel * (b.k + 1)}, n/panel
	if n%panel != 0 {
		clear(dst[whole*p.step:][:p.step])
	}
	if src.column != 1 {
		b.packColumns(p, src, n)
		return p
	}
	if whole > 0 {
		b.deal(&dst[:whole*p.step][0], p.step, src.first(b.k, whole*panel), src.row, b.k, whole)
	}
	for k := 0; k < b.k && n%panel != 0; k++ {
		copy(dst[whole*p.step+k*panel:], src.data[k*src.row:][whole*panel:n])
	}
	return p
}

func (b block[F]) packColumns(p panels[F], src matrix[F], n int) {
	together := turnedBytes / sizeOf[F]()
	for first := 0; first < n; first += together {
		to, from := matrix[F]{p.data[first/p.row*p.step+first%p.row:], p.row, 1}, src.from(0, first)
		columns, done := min(together, n-first), 0
		if columns == together && b.k >= together/2 {
			done = b.k &^ (together/2 - 1)
			b.transpose(to.first(done, columns), to.row, from.first(done, columns), from.column, done)
		}
		for j := range columns {
			for k := done; k < b.k; k++ {
				to.data[k*to.row+j] = from.data[j*from.column+k]
			}
		}
	}
}
