package launch

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// delivery is some elements of a window, and where the same lie in a home.
type delivery struct{ from, to engine.Place }

// commit takes the changes to a bundle from the windows in scratch to all its homes.
func (x *execution) commit(bundle int) {
	how, t := x.schedule.bundles[bundle], x.launch.arrays[bundle].DType()
	if how.summed {
		for _, d := range x.arrive(x.deliveries(bundle, func(w window) []plan.Region { return w.sums }), t, "atomic adds of "+x.launch.name) {
			x.step.Store(d.to, engine.Apply(kernel.Add, engine.Load(t, d.to), engine.Load(t, d.from)))
		}
	}
	deliveries := x.deliveries(bundle, func(w window) []plan.Region { return w.delivered })
	if how.contended {
		x.merge(x.arrive(deliveries, t, x.reasonOfWrites(bundle)), t)
		return
	}
	pieces := make([]exchange.Piece, len(deliveries))
	for i, d := range deliveries {
		pieces[i] = engine.Piece(d.to, d.from)
	}
	x.step.Move(pieces, t, exchange.Purpose{Reason: x.reasonOfWrites(bundle)})
}

// deliveries pairs the chosen regions of each window that is in scratch with the homes that have them.
func (x *execution) deliveries(bundle int, chosen func(window) []plan.Region) (all []delivery) {
	shape := x.launch.arrays[bundle].Shape()
	for _, f := range slices.Concat(x.frames[bundle]...) {
		if f.home {
			continue
		}
		for _, region := range chosen(f.window) {
			for _, to := range x.targets[bundle].within(region) {
				all = append(all, delivery{f.place(to.Extent, shape), to})
			}
		}
	}
	return all
}

// arrive brings each delivery to scratch on the device of its home.
func (x *execution) arrive(deliveries []delivery, t kernel.DType, reason string) []delivery {
	var pieces []exchange.Piece
	for i, d := range deliveries {
		if on := d.to.Access.Device; on != d.from.Access.Device {
			deliveries[i].from = x.step.Temporary(on, t.Size(), d.to.Extent)
			pieces = append(pieces, engine.Piece(deliveries[i].from, d.from))
		}
	}
	x.step.Move(pieces, t, exchange.Purpose{Reason: reason})
	return deliveries
}

// merge takes to the homes what several devices may have written. Only elements whose bits differ from the old ones are stored:
// to skip the write of an equal value changes nothing, so no window needs to record which elements were written.
func (x *execution) merge(deliveries []delivery, t kernel.DType) {
	olds, pieces := make([]engine.Place, len(deliveries)), []exchange.Piece(nil)
	for i, d := range deliveries {
		same := func(e delivery) bool {
			return e.to.Access.Device == d.to.Access.Device && slices.Equal(e.to.Extent, d.to.Extent)
		}
		if earlier := slices.IndexFunc(deliveries[:i], same); earlier >= 0 {
			olds[i] = olds[earlier]
			continue
		}
		olds[i] = x.step.Temporary(d.to.Access.Device, t.Size(), d.to.Extent)
		pieces = append(pieces, engine.Piece(olds[i], d.to))
	}
	x.step.Move(pieces, t, exchange.Purpose{})
	word := words[min(t.Size(), kernel.Uint64.Size())]
	parts := t.Size() / word.Size()
	for i, d := range deliveries {
		for part := range parts {
			home, sent := wordOf(d.to, part, parts), engine.Load(word, wordOf(d.from, part, parts))
			differs := engine.Apply(kernel.Ne, sent, engine.Load(word, wordOf(olds[i], part, parts)))
			x.step.Store(home, engine.Apply(kernel.Where, differs, sent, engine.Load(word, home)))
		}
	}
}

// words has the unsigned dtypes by their sizes.
var words = [...]kernel.DType{1: kernel.Uint8, 2: kernel.Uint16, 4: kernel.Uint32, 8: kernel.Uint64}

// wordOf returns the place of one of the equal parts of each element.
func wordOf(p engine.Place, part, parts int) engine.Place {
	p.Access.Offset, p.Access.Strides = p.Access.Offset*parts+part, slices.Clone(p.Access.Strides)
	for axis := range p.Access.Strides {
		p.Access.Strides[axis] *= parts
	}
	return p
}
