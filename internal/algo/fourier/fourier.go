package fourier

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// maxLength keeps the products of indices within 64 bits.
const maxLength = 1 << 40

// Complex returns the Forward or Backward transform over some axes, or all. The latter divides by their lengths.
func Complex(op *engine.Op, a *engine.Array, kind device.FourierKind, axes []int) (*engine.Array, error) {
	if a.NDim() == 0 && len(axes) == 0 {
		return op.Compute(a.Form(), engine.Read(a))
	}
	axes, err := checkAxes(a, axes)
	if err != nil {
		return nil, err
	}
	w := begin(op, a)
	w.transform(kind, axes, nil)
	if kind == device.Backward {
		w.update(func(z *engine.Expr) *engine.Expr { return scaled(z, float(1/points(a.Shape(), axes))) })
	}
	return w.end()
}

// FromReal returns the transform of real values, with only the first n/2+1 along the last of the axes.
func FromReal(op *engine.Op, a *engine.Array, axes []int) (*engine.Array, error) {
	if a.DType().Kind() == kernel.KindComplex {
		return nil, fmt.Errorf("it takes real values, not %v; use FFT, or Real first", a.DType())
	}
	axes, err := checkAxes(a, axes)
	if err != nil {
		return nil, err
	}
	others, last := axes[:len(axes)-1], axes[len(axes)-1]
	w := begin(op, a)
	order := w.form.Order
	w.along(pass{kind: device.FromReal, axis: last, n: a.Shape()[last]}, others)
	w.transform(device.Forward, others, nil)
	w.reorder(order)
	return w.end()
}

// ToReal is the inverse of FromReal, where the last of the axes had length n.
func ToReal(op *engine.Op, a *engine.Array, n int, axes []int) (*engine.Array, error) {
	axes, err := checkAxes(a, axes)
	if err != nil {
		return nil, err
	}
	if n < 1 || n > maxLength {
		return nil, fmt.Errorf("n is %d, but the length of the result's last transformed axis must be from 1 to 2^40", n)
	}
	others, last, shape := axes[:len(axes)-1], axes[len(axes)-1], a.Shape()
	used := plan.Whole(shape).With(last, plan.Span(0, min(shape[last], n/2+1)))
	shape[last] = n
	if err := plan.CheckShape(shape); err != nil {
		return nil, err
	}
	w := begin(op, a.Part(used))
	order := w.form.Order
	w.transform(device.Backward, others, []int{last})
	w.along(pass{kind: device.ToReal, axis: last, n: n, scale: 1 / points(shape, axes)}, nil)
	w.reorder(order)
	if a.DType() == kernel.Float16 && len(others) == 0 { // as NumPy does
		w.convert(func(x *engine.Expr) *engine.Expr { return x.Cast(kernel.Float16) })
	}
	return w.end()
}

// Frequencies returns the frequency of each value of a transform, for samples that lie spacing apart.
func Frequencies(op *engine.Op, f engine.Form, spacing float64) (*engine.Array, error) {
	if f.DType.Kind() < kernel.KindFloat {
		return nil, fmt.Errorf("frequencies are fractions, which %v cannot hold", f.DType)
	}
	n, k := f.Shape[0], index(f.Shape, 0)
	signed := engine.Apply(kernel.Where, engine.Apply(kernel.Lt, k, engine.Integer((n+1)/2)), k, engine.Apply(kernel.Sub, k, engine.Integer(n)))
	return op.Define(f, engine.Apply(kernel.Mul, signed.Cast(kernel.Float64), float(1/(float64(n)*spacing))).Cast(f.DType))
}

// checkAxes returns the axes counted from the front, or all of them if none is given.
func checkAxes(a *engine.Array, given []int) ([]int, error) {
	shape := a.Shape()
	if len(given) == 0 {
		given = intmath.Counting(len(shape))
	}
	axes, err := plan.AxesOf(given, shape)
	if err != nil {
		return nil, err
	}
	if len(axes) == 0 {
		return nil, errors.New("the array has no axis to transform")
	}
	if i := slices.IndexFunc(axes, func(axis int) bool { return shape[axis] < 1 || shape[axis] > maxLength }); i >= 0 {
		return nil, fmt.Errorf("axis %d has length %d, but a transform takes from 1 to 2^40 points", axes[i], shape[axes[i]])
	}
	return axes, nil
}

// points returns the product of the lengths of some axes.
func points(shape, axes []int) float64 {
	product := 1.0
	for _, axis := range axes {
		product *= float64(shape[axis])
	}
	return product
}

// pass is the transform of one axis.
type pass struct {
	kind  device.FourierKind
	axis  int
	n     int     // the length, counting a half spectrum as a whole one
	scale float64 // by which ToReal multiplies
}

// length returns that of the result's axis.
func (p pass) length() int {
	if p.kind == device.FromReal {
		return p.n/2 + 1
	}
	return p.n
}

// transform takes the axes in the order that moves least: at each turn, all that are whole. later are
// those that the caller transforms afterwards.
func (w *work) transform(kind device.FourierKind, axes, later []int) {
	for len(axes) > 0 && w.err == nil {
		whole := slices.DeleteFunc(slices.Clone(axes), w.splits)
		if len(whole) > 0 {
			axes = slices.DeleteFunc(slices.Clone(axes), func(axis int) bool { return slices.Contains(whole, axis) })
			w.local(kind, whole)
			continue
		}
		last := axes[len(axes)-1]
		axes = axes[:len(axes)-1]
		w.along(pass{kind: kind, axis: last, n: w.form.Shape[last]}, slices.Concat(axes, later))
	}
}

// shortLine is the longest line that goes to one device even if that leaves others idle.
const shortLine = 64

// along transforms one axis, whether or not it is split.
func (w *work) along(p pass, later []int) {
	if w.err != nil {
		return
	}
	if !w.splits(p.axis) {
		w.whole(p)
		return
	}
	teams := teamsOf(w.form, p.axis)
	few := teams.fewLines(p.axis)
	if few && p.n > shortLine {
		w.long(p, teams)
		return
	}
	w.move(teams.pencils(w.form.Shape, p.axis, later))
	w.whole(p)
	if few {
		w.move(teams.split(p.axis, p.length()))
	}
}
