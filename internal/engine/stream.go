package engine

import (
	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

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
