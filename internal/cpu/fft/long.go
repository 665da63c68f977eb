package fft

import (
	"cmp"
	"math"
)

// matrix transforms a long line by the four-step method, as rows·columns values in row-major order.
// Value k1 + k2·rows of the spectrum comes out in row k1 and column k2.
type matrix struct {
	rows, columns int
	roots         *circle
	parallel      Parallel
}

func newMatrix(n int, parallel Parallel) matrix {
	rows := int(math.Sqrt(float64(n)))
	for n%rows != 0 {
		rows--
	}
	return matrix{rows, n / rows, newCircle(n), parallel}
}

func (m matrix) byColumns(from, to Signal) sweep {
	return sweep{n: m.rows, slabs: 1, lanes: m.columns, from: side{from, 0, 1, m.columns}, to: side{to, 0, 1, m.columns}}
}

func (m matrix) byRows(work Signal) sweep {
	rows := side{work, 0, m.columns, 1}
	return sweep{n: m.columns, slabs: 1, lanes: m.rows, from: rows, to: rows}
}

func (m matrix) twiddle(tile []complex128, at position) {
	for j := range len(tile) / at.lanes {
		for i := range at.lanes {
			tile[j*at.lanes+i] *= m.roots.at(j * (at.lane + i))
		}
	}
}

// spectrum transforms from, by way of work. rows is the second sweep, which says where the result goes.
func (m matrix) spectrum(from, work Signal, rows sweep) error {
	columns := m.byColumns(from, work)
	columns.after = m.twiddle
	if err := columns.run(m.parallel); err != nil {
		return err
	}
	return rows.run(m.parallel)
}

func (m matrix) transform(from, to line, work Complex[complex128]) error {
	rows := m.byRows(work)
	rows.to = side{to, 0, 1, m.rows}
	return m.spectrum(from, work, rows)
}

// convolution transforms long lines by Bluestein's method. Its spectra are never put in order.
type convolution struct {
	matrix
	chirps *circle
	filter Complex[complex128]
}

func newConvolution(n int, filter Complex[complex128], parallel Parallel) (convolution, error) {
	m := len(filter)
	c := convolution{newMatrix(m, parallel), newCircle(2 * n), filter}
	clear(filter)
	err := parallel((n+taskPoints-1)/taskPoints, func(task int) {
		for j := task * taskPoints; j < min(n, (task+1)*taskPoints); j++ {
			filter[j] = scaled(conj(c.chirp(j)), 1/float64(m))
			filter[(m-j)%m] = filter[j]
		}
	})
	return c, cmp.Or(err, c.spectrum(filter, filter, c.byRows(filter)))
}

func (c convolution) chirp(j int) complex128 { return c.chirps.at(square(j, c.chirps.n)) }

func (c convolution) transform(from, to line, work Complex[complex128]) error {
	first, last := from.adjust, to.adjust
	from.adjust = func(j int, z complex128) complex128 {
		if first != nil {
			z = first(j, z)
		}
		return z * c.chirp(j)
	}
	to.adjust = func(j int, z complex128) complex128 {
		if z = conj(z) * c.chirp(j); last != nil {
			z = last(j, z)
		}
		return z
	}
	if err := c.spectrum(from, work, c.byRows(work)); err != nil {
		return err
	}
	rows := c.byRows(work)
	rows.before, rows.after = c.filtered, c.twiddle
	if err := rows.run(c.parallel); err != nil {
		return err
	}
	return c.byColumns(work, to).run(c.parallel)
}

// filtered multiplies rows by the filter's, and conjugates them for the way back.
func (c convolution) filtered(tile []complex128, at position) {
	for i := range at.lanes {
		for j, factor := range c.filter[(at.lane+i)*c.columns:][:c.columns] {
			tile[j*at.lanes+i] = conj(tile[j*at.lanes+i] * factor)
		}
	}
}
