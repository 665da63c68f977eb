package engine

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// slabBytes bounds the memory that a stream takes, in Go and on a device.
const slabBytes = 32 << 20

// Fill returns a new array whose elements come from Go in row-major order, as dtype t.
// next returns count of them from number first on; that memory is free again at its next call.
func (op *Op) Fill(f Form, t kernel.DType, cargo exchange.Cargo, next func(first, count int) ([]byte, error)) (*Array, error) {
	a, homes, err := op.Allocate(f)
	if err != nil {
		return nil, err
	}
	var converted []byte
	for first, slab := range plan.Whole(f.Shape).Slabs(0, a.Size(), slabBytes/max(t.Size(), f.DType.Size())) {
		data, err := next(first, slab.Size())
		if err == nil && t != f.DType && !op.Dry() {
			converted = bytesize.Buffer(converted, slab.Size()*f.DType.Size())
			kernel.Convert(converted, f.DType, data, t)
			data = converted
		}
		if err == nil {
			err = op.uploadSlab(f, homes, slab, data, cargo)
		}
		if err != nil {
			op.Free(a)
			return nil, err
		}
	}
	return a, nil
}

// uploadSlab is upload in a step of its own.
func (op *Op) uploadSlab(f Form, homes []Place, slab plan.Region, data []byte, cargo exchange.Cargo) error {
	return op.Step(func(s *Step) error {
		s.upload(f, homes, InGo(slab), data, cargo)
		return nil
	})
}

// upload copies a slab to the homes that have a part of it. Those in another order turn it on their devices.
func (s *Step) upload(f Form, homes []Place, slab Place, data []byte, cargo exchange.Cargo) {
	var pieces, turns []exchange.Piece
	for _, home := range homes {
		part, ok := slab.Extent.Intersect(home.Extent)
		if !ok {
			continue
		}
		if f.Order != nil {
			straight := s.Temporary(home.Access.Device, f.DType.Size(), part)
			turns, home = append(turns, Piece(home, straight)), straight
		}
		pieces = append(pieces, Piece(home, slab.Part(part)))
	}
	s.Upload(pieces, data, f.DType, s.op.Purpose(cargo))
	s.Move(turns, f.DType, exchange.Purpose{})
}

// Upload returns a new array with the elements of data, which have dtype t and are cast to f's.
func (op *Op) Upload(f Form, data []byte, t kernel.DType, cargo exchange.Cargo) (a *Array, err error) {
	if t != f.DType || !f.liesInRuns() {
		return op.Fill(f, t, cargo, func(first, count int) ([]byte, error) { return data[first*t.Size():][:count*t.Size()], nil })
	}
	// Nothing is staged, so there is no need of slabs, after each of which the devices' pipelines would run dry.
	err = op.Step(func(s *Step) error {
		var homes []Place
		a, homes = s.NewArray(f)
		s.upload(f, homes, InGo(plan.Whole(f.Shape)), data, cargo)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return a, nil
}

// liesInRuns reports whether each block is one run of the row-major elements, and lies in that order.
func (f Form) liesInRuns() bool {
	return f.Order == nil && !slices.ContainsFunc(f.Homes, func(home plan.Home) bool {
		for axis, along := range home.Region {
			if along.Count > 1 {
				return along.Step != 1 || !slices.Equal(home.Region.Shape()[axis+1:], f.Shape[axis+1:])
			}
		}
		return false
	})
}

// Foreign returns a Go slice of dtype t as an operand of dtype as. It lies on Host, and each device
// fetches what it needs.
func (op *Op) Foreign(data []byte, t, as kernel.DType, shape []int) (*Array, error) {
	f, err := op.Place(as, shape, plan.On(device.Host))
	if err != nil {
		return nil, err
	}
	a, err := op.Upload(f, data, t, exchange.Elements)
	if err == nil {
		a.base.foreign = true
	}
	return a, err
}
