package fourier

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// whole transforms an axis that no block cuts.
func (w *work) whole(p pass) {
	switch {
	case p.kind == device.ToReal && p.n == 1:
		w.convert(func(z *engine.Expr) *engine.Expr {
			return engine.Apply(kernel.Real, scaled(z.Cast(w.precision), float(p.scale)))
		})
	case p.kind == device.ToReal:
		w.toReal(p)
	case p.kind == device.FromReal && p.n > 1:
		w.fromReal(p)
	default:
		w.local(direction(p.kind), []int{p.axis})
	}
}

// direction returns the complex kind that goes the same way.
func direction(kind device.FourierKind) device.FourierKind {
	if kind == device.Forward || kind == device.FromReal {
		return device.Forward
	}
	return device.Backward
}

// local transforms axes that no block cuts, from complex values to complex values.
func (w *work) local(kind device.FourierKind, axes []int) {
	if w.err != nil {
		return // the array may lack the axes
	}
	if w.own && w.form.DType == w.precision {
		w.step(func(s *engine.Step) {
			for _, block := range w.places {
				w.block(s, kind, axes, block.Access.Buffer, block)
			}
		})
		return
	}
	f := w.form
	f.DType = w.precision
	moves := points(f.Shape, axes) > 1 // else no routine runs, and the copy is the result
	w.next(f, func(s *engine.Step, blocks []engine.Place) {
		sources := make([]device.Buffer, len(blocks))
		var copied []engine.Place
		for i, block := range blocks {
			if sources[i] = w.lying(block, f.DType); sources[i] == 0 || !moves {
				sources[i], copied = block.Access.Buffer, append(copied, block)
			}
		}
		w.run(s, f.Shape, engine.Read(w.array).Cast(f.DType), copied...)
		for i, block := range blocks {
			w.block(s, kind, axes, sources[i], block)
		}
	})
}

// lying returns a buffer of the array that a routine can read in place of a dense copy: it is on that place's device, has dtype t,
// and begins with the place's elements in its order. It returns zero if there is none.
func (w *work) lying(like engine.Place, t kernel.DType) device.Buffer {
	if w.form.DType != t {
		return 0
	}
	found, ok := engine.Resident(engine.Read(w.array), like.Extent, like.Access.Device, like.Access.Strides)
	if !ok || found.Access.Offset != 0 {
		return 0
	}
	return found.Access.Buffer
}

// block transforms a buffer into a block, which may be that buffer.
func (w *work) block(s *engine.Step, kind device.FourierKind, axes []int, from device.Buffer, to engine.Place) {
	for _, r := range routines(to.Extent.Shape(), memoryOrder(w.form), axes) {
		r.Kind, r.Type, r.In, r.Out = kind, w.precision, from, to.Access.Buffer
		call(s, to.Access.Device, r)
		from = r.Out
	}
}

func memoryOrder(f engine.Form) []int {
	if f.Order == nil {
		return intmath.Counting(len(f.Shape))
	}
	return slices.Clone(f.Order)
}

// routines returns the extents of the fewest routines that transform some axes of a dense block:
// neighbours in memory go together.
func routines(shape, order, axes []int) (all []device.Fourier) {
	inner, joins := 1, false
	for _, axis := range slices.Backward(order) {
		n := shape[axis]
		if n == 1 {
			continue
		}
		chosen := slices.Contains(axes, axis)
		if chosen {
			if !joins || len(all[len(all)-1].Lengths) == device.MaxFourierAxes {
				all = append(all, device.Fourier{Inner: inner})
			}
			r := &all[len(all)-1]
			r.Outer, r.Lengths = plan.Size(shape)/inner/n, slices.Insert(r.Lengths, 0, n)
		}
		inner, joins = inner*n, chosen
	}
	return all
}

// Where a transform has both an outer and an inner extent, a GPU takes each outer slab by itself. That
// pays for a few slabs, or for large ones.
const fewSlabs, largeSlab = 8, 1 << 19

// call adds a complex routine. It turns many small slabs so that their lines lie one after another.
func call(s *engine.Step, on int, r device.Fourier) {
	if r.Inner == 1 || r.Outer <= fewSlabs || r.Points()/r.Outer >= largeSlab {
		s.Call(on, r)
		return
	}
	shape := []int{r.Outer, plan.Size(r.Lengths), r.Inner}
	turned := s.Temporary(on, r.Type.Size(), plan.Whole(shape)).Access
	turned.Strides = plan.Strides(shape, []int{0, 2, 1})
	in := device.Access{Device: on, Buffer: r.In, Strides: plan.RowMajor(shape)}
	out := device.Access{Device: on, Buffer: r.Out, Strides: in.Strides}
	r.Outer, r.Inner, r.In, r.Out = r.Outer*r.Inner, 1, turned.Buffer, turned.Buffer
	s.Move([]exchange.Piece{{Shape: shape, To: turned, From: in}}, r.Type, exchange.Purpose{})
	s.Call(on, r)
	s.Move([]exchange.Piece{{Shape: shape, To: out, From: turned}}, r.Type, exchange.Purpose{})
}
