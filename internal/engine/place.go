package engine

import (
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Place says where the elements of a region lie in a buffer.
type Place struct {
	Extent plan.Region
	Access device.Access // of the whole extent
}

// Dense returns the place of a region that fills a buffer in row-major order.
func Dense(lease *device.Lease, extent plan.Region) Place {
	return Form{}.placeIn(lease, extent)
}

// At returns where a box within the extent lies.
func (p Place) At(box plan.Region) device.Access {
	a := p.Access
	a.Strides = make([]int, len(box))
	for axis, along := range box {
		extent, stride := p.Extent[axis], p.Access.Strides[axis]
		a.Offset += (along.Start - extent.Start) / extent.Step * stride
		a.Strides[axis] = along.Step / extent.Step * stride
	}
	return a
}

// Part returns the place of a box within the extent.
func (p Place) Part(box plan.Region) Place { return Place{box, p.At(box)} }

func (p Place) parts(boxes []plan.Region) []Place {
	places := make([]Place, len(boxes))
	for i, box := range boxes {
		places[i] = p.Part(box)
	}
	return places
}

// seen returns the place of box, a region of a view whose image lies within the extent.
func (p Place) seen(v plan.View, box plan.Region) Place {
	a := p.Access
	offset, strides := v.Address(box, p.Extent, a.Strides)
	a.Offset, a.Strides = a.Offset+offset, strides
	return Place{box, a}
}
