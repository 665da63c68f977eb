package fourier

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// long transforms lines that stay spread over their teams. The result is split evenly along the axis.
func (w *work) long(p pass, ts teams) {
	value := engine.Read(w.array).Cast(w.precision)
	if p.kind == device.ToReal {
		// A value and its mirror image add up to twice the real part of either, so the images can stay zero.
		weight := engine.Apply(kernel.Where, atEnds(w.form.Shape, p), float(p.scale), float(2*p.scale))
		value = scaled(realEnds(value, w.form.Shape, p), weight)
	}
	rows := int(math.Sqrt(float64(p.n)))
	for p.n%rows != 0 {
		rows--
	}
	if rows >= ts.widest() {
		w.fourStep(p, matrix{ts, w.form, p.axis, rows, p.n / rows}, value)
	} else {
		w.bluestein(p, padded(ts, w.form, p), value)
	}
	switch p.kind {
	case device.FromReal:
		w.update(func(z *engine.Expr) *engine.Expr { return realEnds(z, w.form.Shape, p) })
	case device.ToReal:
		w.convert(func(z *engine.Expr) *engine.Expr { return engine.Apply(kernel.Real, z) })
	}
}

// fourStep transforms each line as a matrix: first its columns and then its rows, with twiddle factors between.
func (w *work) fourStep(p pass, m matrix, value *engine.Expr) {
	w.fold(m, value)
	w.cross(m, direction(p.kind), m.axis, m.axis+1)
	w.unfold(m, true, p.length())
}

// cross transforms the matrices along one of their axes, which is whole, and then along the other. From
// the columns to the rows, it leaves value k1 + k2·rows of a spectrum in row k1 and column k2.
func (w *work) cross(m matrix, kind device.FourierKind, first, second int) {
	shape := m.shape()
	twiddle := root(engine.Apply(kernel.Mul, index(shape, first), index(shape, second)), m.rows*m.columns, kind)
	w.local(kind, []int{first})
	w.update(func(z *engine.Expr) *engine.Expr { return times(z, twiddle) })
	w.move(m.split(first))
	w.local(kind, []int{second})
}

// padded returns a matrix of sides that devices transform quickly, with room for a convolution of the lines.
func padded(ts teams, f engine.Form, p pass) matrix {
	rows := 1 << (bits.Len(uint(2*p.n)) / 2)
	columns := intmath.CeilDiv(2*p.n, rows)
	unit := 1 << max(0, bits.Len(uint(columns))-4)
	return matrix{ts, f, p.axis, rows, intmath.RoundUp(columns, unit)}
}

// bluestein transforms by a convolution with the conjugate chirp, between two multiplications by the chirp.
// The spectra of the convolution are never put in order.
func (w *work) bluestein(p pass, m matrix, value *engine.Expr) {
	kind := direction(p.kind)
	w.fold(m, times(value, chirp(index(w.form.Shape, p.axis), p.n, kind)).Cast(w.precision))
	w.cross(m, device.Forward, m.axis, m.axis+1)

	filter := &work{op: w.op, precision: w.precision, err: w.err}
	filter.next(m.form(w.precision), func(s *engine.Step, blocks []engine.Place) {
		w.run(s, m.shape(), m.filter(p.n, kind).Cast(w.precision), blocks...)
	})
	filter.cross(m, device.Forward, m.axis, m.axis+1)
	w.err = cmp.Or(w.err, filter.err)
	w.update(func(z *engine.Expr) *engine.Expr { return times(z, engine.Read(filter.array)) })
	filter.free()

	w.cross(m, device.Backward, m.axis+1, m.axis)
	w.unfold(m, false, p.length())
	w.update(func(z *engine.Expr) *engine.Expr { return times(z, chirp(index(w.form.Shape, p.axis), p.n, kind)) })
}

// filter returns the conjugate chirp of each index's distance from zero, around the padded line, over that line's length.
func (m matrix) filter(n int, kind device.FourierKind) *engine.Expr {
	shape, length := m.shape(), m.rows*m.columns
	weights := make([]int, len(shape))
	weights[m.axis], weights[m.axis+1] = m.columns, 1
	j := engine.Position(shape, weights)
	distance := engine.Apply(kernel.Minimum, engine.Apply(kernel.Minimum, j, engine.Apply(kernel.Sub, engine.Integer(length), j)), engine.Integer(n))
	weight := engine.Apply(kernel.Where, engine.Apply(kernel.Lt, distance, engine.Integer(n)), float(1/float64(length)), float(0))
	return scaled(engine.Apply(kernel.Conj, chirp(distance, n, kind)), weight)
}
