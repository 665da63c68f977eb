package launch

import (
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// A frame is the memory of a window. The hull of a packed window counts places in the buffer, and not the array's elements.
type frame struct {
	window
	device  int
	buffer  device.Buffer
	origin  int              // where element 0 would lie in the buffer, unless the window is packed
	packing gokernel.Packing // if it is
	home    bool             // changes to it are changes to the array
}

// place returns where a part of one of the window's regions lies, in an array of that shape.
func (f frame) place(region plan.Region, shape []int) engine.Place {
	at := device.Access{Device: f.device, Buffer: f.buffer, Offset: f.origin, Strides: plan.RowMajor(shape)}
	if f.packed == nil {
		return engine.Place{Extent: plan.Whole(shape), Access: at}.Part(region)
	}
	elements := latticeOf(region, shape)
	at.Offset = f.packing.Place(elements.Origin)
	for axis, along := range elements.Axes {
		if along.Count > 1 {
			at.Strides[axis] = f.packing.Place(elements.Origin+along.Step) - at.Offset
		}
	}
	return engine.Place{Extent: region, Access: at}
}

// open returns the frames of a bundle, and fills those that are scratch.
func (x *execution) open(bundle int, reason string) (frames [][]frame) {
	a := x.launch.arrays[bundle]
	t, shape := a.DType(), a.Shape()
	var pieces []exchange.Piece
	story := x.step.Story()
	for _, load := range x.schedule.workloads {
		own := make([]frame, len(load.windows[bundle]))
		for n, w := range load.windows[bundle] {
			f := &own[n]
			*f = frame{window: w, device: load.device}
			if w.packed != nil {
				f.packing = w.packed.dense
			}
			if w.hull.Len() == 0 || x.inPlace(bundle, f) {
				continue
			}
			f.buffer, f.origin = x.step.Scratch(load.device, int64(w.hull.Len()*t.Size())).Buffer, -w.hull.Start
			for _, region := range w.sums {
				x.step.Store(f.place(region, shape), engine.Constant(kernel.Sum.Neutral(t)))
			}
			for _, region := range w.filled {
				for _, from := range engine.Locate(a, region, load.device) {
					pieces = append(pieces, engine.Carry(story, a, f.place(region, shape), from))
				}
			}
		}
		frames = append(frames, own)
	}
	x.step.Move(pieces, t, exchange.Purpose{Reason: reason, Story: story})
	return frames
}

// inPlace makes one of the array's own buffers the frame, and reports whether it could. The buffer must be on the frame's device
// and hold the window as the kernel expects it. To be written, it also needs a launch that cannot fail, and no other device that writes there.
func (x *execution) inPlace(bundle int, f *frame) bool {
	t, changes := x.schedule.bundles[bundle], f.delivered != nil || f.sums != nil
	if changes && (!x.proven || t.contended || t.summed) {
		return false
	}
	if f.packed != nil {
		if f.packed.whole == nil {
			return false
		}
		place, ok := x.holder(bundle, f.device, f.packed.whole, changes)
		if ok {
			f.packing, f.hull = f.packed.in(place.At(f.packed.whole))
			f.buffer, f.home = place.Access.Buffer, changes
		}
		return ok
	}
	shape := x.launch.arrays[bundle].Shape()
	for n, region := range (spans{f.hull}).regions(shape) {
		place, ok := x.holder(bundle, f.device, region, changes)
		if !ok {
			return false
		}
		origin, dense := place.Origin(shape)
		if !dense || n > 0 && (origin != f.origin || place.Access.Buffer != f.buffer) {
			return false
		}
		f.buffer, f.origin = place.Access.Buffer, origin
	}
	f.home = changes
	return true
}

// holder returns the one buffer of a device from which a region is read, or else to which its changes go.
func (x *execution) holder(bundle, on int, region plan.Region, changes bool) (_ engine.Place, ok bool) {
	var places []engine.Place
	if changes {
		places = x.targets[bundle].within(region)
	} else {
		places = engine.Locate(x.launch.arrays[bundle], region, on)
	}
	if len(places) != 1 {
		return engine.Place{}, false
	}
	return places[0], places[0].Access.Device == on && places[0].Extent.Contains(region)
}

// targets is where the changes to a bundle go.
type targets struct {
	places []engine.Place
	finder *plan.Finder
}

func targetsOf(places []engine.Place) targets {
	extents := make([]plan.Region, len(places))
	for i, p := range places {
		extents[i] = p.Extent
	}
	return targets{places, plan.FinderOf(extents)}
}

// within returns the parts of the places that lie in a region.
func (t targets) within(region plan.Region) (parts []engine.Place) {
	for i := range t.finder.Overlapping(region) {
		common, _ := t.places[i].Extent.Intersect(region)
		parts = append(parts, t.places[i].Part(common))
	}
	return parts
}
