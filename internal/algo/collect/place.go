package collect

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// runBetween adds the schedule, and the copies from the sources and to the results that cannot serve as its buffers.
func (x *executor) runBetween(sources []*engine.Array, results []result) []*engine.Array {
	located := make([][]engine.Place, len(sources))
	for i, source := range sources {
		if source.Size() > 0 {
			located[i] = engine.Locate(source, plan.Whole(source.Shape()), x.Buffers[i].Device)
		}
	}
	arrays, unfilled := make([]*engine.Array, len(results)), make([][]engine.Place, len(results))
	for i, r := range results {
		arrays[i], unfilled[i] = x.placeOutputs(r)
	}
	x.placeInputs(located)
	x.run()
	var pieces []exchange.Piece
	for i, r := range results {
		pieces = append(pieces, x.fill(r, unfilled[i])...)
	}
	x.step.Move(pieces, x.dtype, exchange.Purpose{Reason: fmt.Sprint("result of ", x.Kind)})
	return arrays
}

// place says that a buffer lies at a place of its shape.
func (x *executor) place(buffer int, at engine.Place) {
	x.places[buffer] = engine.Place{Extent: x.Buffers[buffer].Region, Access: at.Access}
}

// placeOutputs lets each output lie in its result, where that has room for it on the rank's device.
// It returns the array, and the places of it that no output covers.
func (x *executor) placeOutputs(r result) (*engine.Array, []engine.Place) {
	a, free := r.open(x.step)
	if r.into == nil {
		for i, place := range free {
			x.place(x.Inputs+r.outputs[i], place)
		}
		return a, nil
	}
	for i, home := range r.Homes {
		at := slices.IndexFunc(free, func(p engine.Place) bool {
			return p.Access.Device == home.Device && !home.Region.Empty() && p.Extent.Contains(home.Region)
		})
		if at < 0 {
			continue
		}
		taken := free[at]
		x.place(x.Inputs+r.outputs[i], taken.Part(home.Region))
		free = slices.Delete(free, at, at+1)
		for _, rest := range taken.Extent.Without(home.Region) {
			free = append(free, taken.Part(rest))
		}
	}
	return a, free
}

// placeInputs lets each input lie in its source, unless that is in pieces, elsewhere, or about to be overwritten.
func (x *executor) placeInputs(located [][]engine.Place) {
	writers := map[memory][]int{}
	for buffer, place := range x.places {
		writers[memoryOf(place)] = append(writers[memoryOf(place)], buffer)
	}
	var pieces []exchange.Piece
	for i, places := range located {
		in := x.Buffers[i]
		harms := func(out int) bool {
			return !x.InPlace || x.Buffers[out].Rank != in.Rank || !sameElements(x.places[out], places[0])
		}
		if len(places) == 1 && places[0].Access.Device == in.Device && !slices.ContainsFunc(writers[memoryOf(places[0])], harms) {
			x.place(i, places[0])
			continue
		}
		copied := x.borrow(in.Device, plan.Whole(in.Region.Shape()))
		x.place(i, copied)
		for _, place := range places {
			pieces = append(pieces, engine.Piece(copied, place))
		}
	}
	x.step.Move(pieces, x.dtype, exchange.Purpose{Reason: fmt.Sprint("operand of ", x.Kind)})
}

// fill returns the copies to places of a result, each from the nearest output that has the elements.
func (x *executor) fill(r result, places []engine.Place) (pieces []exchange.Piece) {
	for _, place := range places {
		sources, _ := plan.Cover(plan.SetOf(place.Extent), place.Access.Device, r.Homes)
		for _, source := range sources {
			output := engine.Place{Extent: r.Homes[source.Holding].Region, Access: x.places[x.Inputs+r.outputs[source.Holding]].Access}
			pieces = append(pieces, engine.Piece(place, output.Part(source.Region)))
		}
	}
	return pieces
}

// sameElements reports whether two places have the same element of memory at each point.
func sameElements(p, q engine.Place) bool {
	if memoryOf(p) != memoryOf(q) || p.Access.Offset != q.Access.Offset || !slices.Equal(p.Extent.Shape(), q.Extent.Shape()) {
		return false
	}
	for axis, along := range p.Extent {
		if along.Count > 1 && p.Access.Strides[axis] != q.Access.Strides[axis] {
			return false
		}
	}
	return true
}

// memory names a buffer among those of all devices.
type memory struct {
	device int
	buffer device.Buffer
}

func memoryOf(p engine.Place) memory { return memory{p.Access.Device, p.Access.Buffer} }
