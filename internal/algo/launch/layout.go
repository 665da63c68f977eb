package launch

import (
	"cmp"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// layout is where a bundle lies, as far as a schedule cares.
type layout struct {
	size, bytes int // of the array in elements, and of an element
	shape       []int
	homes       plan.Placement // that have elements
	devices     []int          // of all its homes, rising
	// runs are its blocks by rising elements, if each is one run of them, and no two share an element or a device.
	runs []run
	// interleaved says that some block is no run, as one of columns is not.
	interleaved bool
}

// A run is a block whose elements follow each other in row-major order.
type run struct {
	device   int
	elements span
}

func layoutOf(a *engine.Array) layout {
	f := a.Form()
	l := layout{size: a.Size(), bytes: f.DType.Size(), shape: f.Shape, homes: f.Homes.Filled(), devices: f.Homes.Devices()}
	slices.Sort(l.devices)
	covered := 0
	for _, home := range l.homes {
		size, elements := home.Region.Size(), hullOf(home.Region, f.Shape)
		l.runs, covered = append(l.runs, run{home.Device, elements}), covered+size
		l.interleaved = l.interleaved || elements.Len() != size
	}
	apart := len(l.homes.Devices()) == len(l.homes)
	if l.interleaved = l.interleaved || !apart; l.interleaved || covered != l.size {
		l.runs = nil
	}
	slices.SortFunc(l.runs, func(a, b run) int { return cmp.Compare(a.elements.Start, b.elements.Start) })
	return l
}

// hullOf returns the elements from the first of a region to its last.
func hullOf(region plan.Region, shape []int) (hull span) {
	for axis, along := range region {
		hull = span{Start: hull.Start*shape[axis] + along.Start, Stop: hull.Stop*shape[axis] + along.Last()}
	}
	hull.Stop++
	return hull
}

// own returns the run that a device has, or none.
func (l layout) own(device int) span {
	for _, r := range l.runs {
		if r.device == device {
			return r.elements
		}
	}
	return span{}
}
