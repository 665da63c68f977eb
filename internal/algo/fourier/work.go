package fourier

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// work is an array on its way through a transform. After its first failure it ignores what it is asked,
// so only end reports errors.
type work struct {
	op        *engine.Op
	precision kernel.DType // of the complex values
	array     *engine.Array
	form      engine.Form
	own       bool           // the array is not the operand, and so may be written and freed
	places    []engine.Place // of an own array's blocks that have elements
	err       error
}

// begin starts the work on an operand, which it computes.
func begin(op *engine.Op, a *engine.Array) *work {
	w := &work{op: op, precision: kernel.Complex128, array: a, err: op.Settle(a)}
	if t := a.DType(); t.IsHalf() || t == kernel.Float32 || t == kernel.Complex64 {
		w.precision = kernel.Complex64
	}
	w.form = a.Form()
	return w
}

// end returns the result, or the first failure.
func (w *work) end() (*engine.Array, error) {
	if w.err != nil {
		w.free()
		return nil, w.err
	}
	return w.array, nil
}

func (w *work) free() {
	if w.own {
		w.op.Free(w.array)
	}
}

func (w *work) splits(axis int) bool { return w.form.Homes.Filled().Splits(axis, w.form.Shape[axis]) }

func (w *work) step(build func(s *engine.Step)) {
	if w.err == nil {
		w.err = w.op.Step(func(s *engine.Step) error {
			build(s)
			return nil
		})
	}
}

// next replaces the array with one of that form, whose blocks fill computes.
func (w *work) next(f engine.Form, fill func(s *engine.Step, blocks []engine.Place)) {
	var array *engine.Array
	var places []engine.Place
	w.step(func(s *engine.Step) {
		array, places = s.NewArray(f)
		places = slices.DeleteFunc(places, func(p engine.Place) bool { return p.Extent.Empty() })
		fill(s, places)
	})
	if w.err == nil {
		w.free()
		w.array, w.form, w.places, w.own = array, f, places, true
	}
}

// move gives the array other blocks.
func (w *work) move(homes plan.Placement) {
	f := w.form
	f.Homes = homes
	w.next(f, func(s *engine.Step, blocks []engine.Place) { w.deliver(s, w.array, blocks) })
}

// reorder gives the array's axes that order in memory.
func (w *work) reorder(order []int) {
	if f := w.form; !slices.Equal(f.Order, order) {
		f.Order = order
		w.next(f, func(s *engine.Step, blocks []engine.Place) { w.run(s, f.Shape, engine.Read(w.array), blocks...) })
	}
}

// convert replaces each value with a function of it, which may have another dtype.
func (w *work) convert(change func(*engine.Expr) *engine.Expr) {
	f, value := w.form, change(engine.Read(w.array))
	f.DType = value.DType()
	w.next(f, func(s *engine.Step, blocks []engine.Place) { w.run(s, f.Shape, value, blocks...) })
}

// update is convert in place, for an own array. Each block reads itself, since blocks may overlap.
func (w *work) update(change func(*engine.Expr) *engine.Expr) {
	w.step(func(s *engine.Step) {
		for _, block := range w.places {
			w.run(s, w.form.Shape, change(engine.Load(w.form.DType, block)).Cast(w.form.DType), block)
		}
	})
}

func (w *work) run(s *engine.Step, shape []int, value *engine.Expr, targets ...engine.Place) {
	if len(targets) > 0 {
		s.Run(engine.Job{Shape: shape, Value: value, Targets: targets, Why: w.op.Purpose(exchange.Elements)})
	}
}

// deliver copies the elements of a straight to places.
func (w *work) deliver(s *engine.Step, a *engine.Array, places []engine.Place) {
	var pieces []exchange.Piece
	story := s.StoryFrom(a)
	for _, dst := range places {
		for _, src := range engine.Locate(a, dst.Extent, dst.Access.Device) {
			pieces = append(pieces, engine.Carry(story, a, dst, src))
		}
	}
	s.Move(pieces, a.DType(), w.op.Purpose(exchange.Elements).Telling(story))
}

// pad computes a value over the array's shape into places that may reach beyond it on one axis, where they get zeros.
func (w *work) pad(s *engine.Step, value *engine.Expr, axis int, places []engine.Place) {
	var inside, beyond []engine.Place
	shape, n := slices.Clone(w.form.Shape), w.form.Shape[axis]
	for _, p := range places {
		start, stop := p.Extent[axis].Start, p.Extent[axis].Stop()
		if start < n {
			inside = append(inside, p.Part(p.Extent.With(axis, plan.Span(start, min(stop, n)))))
		}
		if stop > n {
			beyond = append(beyond, p.Part(p.Extent.With(axis, plan.Span(max(start, n), stop))))
			shape[axis] = max(shape[axis], stop)
		}
	}
	w.run(s, w.form.Shape, value, inside...)
	w.run(s, shape, engine.Constant(kernel.Int(0).Cast(value.DType())), beyond...)
}
