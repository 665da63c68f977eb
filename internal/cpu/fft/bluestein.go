package fft

// padded returns the length at which Stockham's passes run for lines of n: n itself, or else the least
// that has no factor beyond 5 and leaves room for a convolution.
func padded(n int) int {
	if _, ok := radices(n); ok {
		return n
	}
	best := 4 * n
	for fives := 1; fives < best; fives *= 5 {
		for odd := fives; odd < best; odd *= 3 {
			m := odd
			for m < 2*n-1 {
				m *= 2
			}
			best = min(best, m)
		}
	}
	return best
}

// bluestein transforms short lines of any length. Since 2jk = j² + k² - (k-j)², the transform is a
// convolution with the conjugate of the chirp exp(-πi·j²/n), between two multiplications by the chirp.
type bluestein struct {
	*stockham
	chirp  []complex128
	filter []complex128 // the spectrum of the conjugate chirp, over the padded length
}

func newBluestein(n int) *bluestein {
	m := padded(n)
	b := &bluestein{stockham: newStockham(m), chirp: make([]complex128, n)}
	filter := make([]complex128, m)
	for j := range b.chirp {
		b.chirp[j] = root(square(j, 2*n), 2*n)
		filter[j] = scaled(conj(b.chirp[j]), 1/float64(m))
		filter[(m-j)%m] = filter[j]
	}
	b.filter, _ = b.stockham.transform(filter, make([]complex128, m), 1)
	return b
}

func (b *bluestein) transform(x, spare []complex128, lanes int) (result, other []complex128) {
	used := len(b.chirp) * lanes
	multiply(x, b.chirp, lanes)
	clear(x[used : b.room()*lanes])
	x, spare = b.stockham.transform(x, spare, lanes)
	multiply(x, b.filter, lanes)
	conjugate(x[:b.room()*lanes])
	x, spare = b.stockham.transform(x, spare, lanes)
	conjugate(x[:used])
	multiply(x, b.chirp, lanes)
	return x, spare
}

// multiply multiplies each lane of a tile by the factors.
func multiply(tile, factors []complex128, lanes int) {
	for j, factor := range factors {
		row := tile[j*lanes:][:lanes]
		for i := range row {
			row[i] *= factor
		}
	}
}
