package fourier

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// fromReal takes real lines that no block cuts to their half spectra.
func (w *work) fromReal(p pass) {
	f, t := resized(w.form, p, w.precision), w.precision.Component()
	w.next(f, func(s *engine.Step, blocks []engine.Place) {
		sources := make([]engine.Place, len(blocks))
		var copied []engine.Place
		for i, block := range blocks {
			sources[i] = lines(block, f.Order, p.axis, p.n)
			if sources[i].Access.Buffer = w.lying(sources[i], t); sources[i].Access.Buffer == 0 {
				sources[i].Access.Buffer = s.Temporary(block.Access.Device, t.Size(), sources[i].Extent).Access.Buffer
				copied = append(copied, sources[i])
			}
		}
		w.run(s, w.form.Shape, engine.Read(w.array).Cast(t), copied...)
		w.callReal(s, p, sources, blocks)
	})
}

// toReal takes half spectra that no block cuts to their real lines. They go through a copy, which the
// routine may overwrite, and which is scaled, padded and made real at its ends on the way.
func (w *work) toReal(p pass) {
	f := resized(w.form, p, w.precision.Component())
	value := scaled(realEnds(engine.Read(w.array).Cast(w.precision), w.form.Shape, p), float(p.scale))
	w.next(f, func(s *engine.Step, blocks []engine.Place) {
		sources := make([]engine.Place, len(blocks))
		for i, block := range blocks {
			sources[i] = lines(block, f.Order, p.axis, p.n/2+1)
			sources[i].Access.Buffer = s.Temporary(block.Access.Device, w.precision.Size(), sources[i].Extent).Access.Buffer
		}
		w.pad(s, value, p.axis, sources)
		w.callReal(s, p, sources, blocks)
	})
}

func (w *work) callReal(s *engine.Step, p pass, sources, blocks []engine.Place) {
	for i, block := range blocks {
		s.Call(block.Access.Device, device.Fourier{
			Kind: p.kind, Type: w.precision, Outer: block.Extent.Size() / p.length(), Inner: 1, Lengths: []int{p.n},
			In: sources[i].Access.Buffer, Out: block.Access.Buffer,
		})
	}
}

// lines returns the dense place, as yet without a buffer, of a block's lines at another length.
func lines(block engine.Place, order []int, axis, length int) engine.Place {
	extent := block.Extent.With(axis, plan.Span(0, length))
	return engine.Place{Extent: extent, Access: device.Access{Device: block.Access.Device, Strides: plan.Strides(extent.Shape(), order)}}
}

// resized returns the form after a real pass over an axis that no block cuts. That axis lies last in memory.
func resized(f engine.Form, p pass, t kernel.DType) engine.Form {
	out := engine.Form{DType: t, Shape: slices.Clone(f.Shape), Hint: f.Hint}
	out.Shape[p.axis] = p.length()
	for _, home := range f.Homes {
		along := plan.Span(0, p.length())
		if home.Region[p.axis].Count == 0 {
			edge := min(home.Region[p.axis].Start, 1) * p.length()
			along = plan.Span(edge, edge)
		}
		out.Homes = append(out.Homes, plan.Home{Device: home.Device, Region: home.Region.With(p.axis, along)})
	}
	order := append(slices.DeleteFunc(memoryOrder(f), func(axis int) bool { return axis == p.axis }), p.axis)
	if !slices.IsSorted(order) {
		out.Order = order
	}
	return out
}
