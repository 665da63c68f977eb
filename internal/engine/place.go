package engine

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Place says where the elements of a region lie in a buffer.
type Place struct {
	Extent plan.Region
	Access device.Access // of the whole extent
}

// Dense returns the place of a region that fills a buffer in row-major order.
func Dense(lease *device.Lease, extent plan.Region) Place {
	return filling(lease, extent, nil, make([]int, len(extent)))
}

// filling returns the place of a region that fills a buffer in some order, with its strides written over the given ones.
func filling(lease *device.Lease, extent plan.Region, order, strides []int) Place {
	extent.StridesIn(strides, order)
	return Place{extent, device.Access{Device: lease.Device, Buffer: lease.Buffer, Strides: strides}}
}

// At returns where a box within the extent lies.
func (p Place) At(box plan.Region) device.Access { return p.at(box, make([]int, len(box))) }

// at is At, with the strides written over the given ones.
func (p *Place) at(box plan.Region, strides []int) device.Access {
	a := p.Access
	a.Strides = strides
	for axis, along := range box {
		extent, stride := p.Extent[axis], p.Access.Strides[axis]
		a.Offset += extent.Steps(along.Start-extent.Start) * stride
		strides[axis] = extent.Steps(along.Step) * stride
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
	a.Strides = process.scratch.ints.take(len(v.Axes))
	a.Offset += v.AddressIn(a.Strides, box, p.Extent, p.Access.Strides)
	return Place{box, a}
}

// InGo returns the place of a region that fills a Go slice.
func InGo(extent plan.Region) Place { return Dense(&device.Lease{Device: device.Host}, extent) }

// Segment returns count elements of a dense place from first on, as a vector of their own.
func (p Place) Segment(first, count int) Place {
	p.Extent, p.Access.Offset, p.Access.Strides = plan.Whole([]int{count}), p.Access.Offset+first, []int{1}
	return p
}

// Origin returns where element 0 of a shape would lie in the place's buffer, if the place has the strides of that shape.
func (p Place) Origin(shape []int) (offset int, ok bool) {
	offset, stride := p.Access.Offset, 1
	for axis, along := range slices.Backward(p.Extent) {
		if along.Count > 1 && p.Access.Strides[axis] != along.Step*stride {
			return 0, false
		}
		offset -= along.Start * stride
		stride *= shape[axis]
	}
	return offset, true
}

// dense reports whether the place is one run of its buffer, in row-major order.
func (p Place) dense() bool {
	shape := p.Extent.Shape()
	_, ok := Place{plan.Whole(shape), p.Access}.Origin(shape)
	return ok
}

// Piece returns the copy of all of src into dst, whose extent holds it.
func Piece(dst, src Place) exchange.Piece {
	return exchange.Piece{Shape: src.Extent.Shape(), To: dst.At(src.Extent), From: src.Access}
}
