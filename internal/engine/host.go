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
			err = op.Step(func(s *Step) error {
				s.upload(f, homes, InGo(slab), data, cargo)
				return nil
			})
		}
		if err != nil {
			op.Free(a)
			return nil, err
		}
	}
	return a, nil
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

// InGo returns the place of a region that fills a Go slice.
func InGo(extent plan.Region) Place { return Dense(&device.Lease{Device: device.Host}, extent) }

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

// Await computes a, and waits for the devices that hold it without holding up other goroutines.
// A read that follows then keeps the engine's lock only for its own copies.
func (a *Array) Await() error {
	var wait func()
	err := Do("Eval", func(op *Op) error {
		err := op.Eval(a)
		if err == nil {
			wait = op.fabric.Drain(a.base.holders(a.view.Shown()))
		}
		return err
	})
	if wait != nil {
		wait()
	}
	return err
}

// holders lists the devices that have valid elements of a region, some of them more than once.
func (st *storage) holders(region plan.Region) (devices []int) {
	if st.dir == nil {
		return st.Homes.Devices()
	}
	for _, e := range st.dir.Near(region) {
		if e.Valid.Overlaps(region) {
			devices = append(devices, e.Device)
		}
	}
	return devices
}

// Stream hands a's elements to Go in row-major order, a slab at a time, and leaves no copy. If into is
// not nil, it has room for them all, and the slabs are its parts. A partial array is combined on the way.
func (op *Op) Stream(a *Array, cargo exchange.Cargo, into []byte, take func(first int, slab []byte) error) error {
	if op.Dry() && a.Size() > 0 {
		return op.refuseStream(a, cargo)
	}
	return op.stream(a, cargo, into, take)
}

func (op *Op) stream(a *Array, cargo exchange.Cargo, into []byte, take func(first int, slab []byte) error) error {
	if err := op.Eval(a); err != nil {
		return err
	}
	if a.base.partial != nil && a.Bytes() > slabBytes {
		return op.streamInParts(a, cargo, into, take)
	}
	if st := a.base.storage; st.partial != nil && a.Size() > 0 {
		onHost := Form{DType: st.DType, Shape: st.Shape, Homes: plan.Placement{{Device: device.Host, Region: a.view.Shown()}}}
		value, err := op.combined(a.seenAs(plan.Identity(st.Shape)), onHost, cargo)
		if err != nil {
			return err
		}
		defer op.Free(value)
		a = value.seenAs(a.view)
	}
	var data []byte
	size := a.DType().Size()
	for first, slab := range plan.Whole(a.Shape()).Slabs(0, a.Size(), slabBytes/size) {
		if into != nil {
			data = into[first*size:]
		}
		data = bytesize.Buffer(data, slab.Size()*size)
		err := op.Step(func(s *Step) error {
			var pieces []exchange.Piece
			for _, src := range Locate(a, slab, device.Host) {
				pieces = append(pieces, Piece(InGo(slab), src))
			}
			s.Download(pieces, data, a.DType(), op.Purpose(cargo))
			return nil
		})
		if err == nil {
			err = take(first, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// streamInParts is Stream for a large partial array, of which Host then holds one combined slab at a time.
func (op *Op) streamInParts(a *Array, cargo exchange.Cargo, into []byte, take func(first int, slab []byte) error) error {
	const partBytes = slabBytes / 8 // Host also holds that much of each contribution
	size := a.DType().Size()
	var data []byte
	for first, slab := range plan.Whole(a.Shape()).Slabs(0, a.Size(), partBytes/size) {
		if into != nil {
			data = into[first*size:]
		}
		data = bytesize.Buffer(data, slab.Size()*size)
		err := op.stream(a.seenAs(a.view.Part(slab)), cargo, data, func(at int, part []byte) error { return take(first+at, part) })
		if err != nil {
			return err
		}
	}
	return nil
}

// Scalars returns the elements of a small array.
func (op *Op) Scalars(a *Array, cargo exchange.Cargo) ([]kernel.Scalar, error) {
	scalars := make([]kernel.Scalar, a.Size())
	err := op.Stream(a, cargo, nil, func(first int, slab []byte) error {
		for i := range len(slab) / a.DType().Size() {
			scalars[first+i] = kernel.ScalarAt(slab, a.DType(), i)
		}
		return nil
	})
	return scalars, err
}

// Item returns the element of an array that has one.
func (op *Op) Item(a *Array, cargo exchange.Cargo) (kernel.Scalar, error) {
	scalars, err := op.Scalars(a, cargo)
	return scalars[0], err
}
