package engine

import (
	"io"
	"iter"
	"slices"

	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/internal/sharedfile"
)

const (
	// receiveBytes is the size of a slab that is read: small enough to be still in the cache when it is uploaded.
	receiveBytes = 4 << 20
	readAhead    = 3 // slabs
)

// Receive returns a new array whose elements of dtype t are read from r. They come in row-major order,
// or if columnMajor is set, with the first axis varying fastest. If stored is not nil, ranks may read them there instead.
func (op *Op) Receive(f Form, t kernel.DType, columnMajor bool, r io.Reader, stored *sharedfile.Elements) (*Array, error) {
	a, homes, err := op.Allocate(f)
	if err != nil {
		return nil, err
	}
	if columnMajor && len(f.Shape) > 1 {
		f, homes = transposed(f, homes)
	}
	err = op.eitherWay(stored, func() error { return op.readBlocks(f, homes, stored) }, func() error {
		if t == f.DType && op.readableInPlace(f.Shape, homes) {
			return op.readInPlace(t, homes, r)
		}
		read := readSlabs
		if op.Dry() {
			read = skipSlabs
		}
		return read(f, t, r, op.slabsTo(f, homes))
	})
	if err != nil {
		op.Free(a)
		return nil, err
	}
	return a, nil
}

// ReceiveContributions returns a new array in a partial mode, whose contributions have dtype t. For each block in turn,
// with calls receive on the elements of its contribution, in row-major order.
func (op *Op) ReceiveContributions(f Form, m Mode, t kernel.DType, with func(block int, receive func(io.Reader) error) error) (*Array, error) {
	var a *Array
	var places []Place
	err := op.Step(func(s *Step) error {
		a, places = s.newContributions(f, kernel.Reduction(m-1), t)
		return nil
	})
	if err != nil {
		return nil, err
	}
	for block, place := range places {
		own := Form{DType: t, Shape: place.Extent.Shape(), Order: f.Order}
		homes := []Place{{plan.Whole(own.Shape), place.Access}}
		if err := with(block, func(r io.Reader) error { return readSlabs(own, t, r, op.slabsTo(own, homes)) }); err != nil {
			op.Free(a)
			return nil, err
		}
	}
	return a, nil
}

// ReceiveEvicted returns a new array whose elements, read in row-major order, lie on Host and take no room at its homes.
func (op *Op) ReceiveEvicted(f Form, r io.Reader) (*Array, error) {
	var a *Array
	var places []Place
	err := op.Step(func(s *Step) error {
		a = op.newArray(f)
		a.base.dir, places = s.homesOnHost(a.base.storage)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := readSlabs(f, f.DType, r, op.slabsTo(f, places)); err != nil {
		op.Free(a)
		return nil, err
	}
	a.base.noteCopies()
	return a, nil
}

// slabsTo returns a function that uploads a slab to the places that have a part of it.
func (op *Op) slabsTo(f Form, places []Place) func(slab plan.Region, data []byte) error {
	return func(slab plan.Region, data []byte) error {
		return op.uploadSlab(f, places, slab, data, exchange.Elements)
	}
}

// readableInPlace reports whether the homes are addressable, and hold the rows of a shape in order, each once.
func (op *Op) readableInPlace(shape []int, homes []Place) bool {
	if len(shape) == 0 {
		return false
	}
	row, strides := 0, plan.RowMajor(shape)
	for _, home := range homes {
		if home.Extent.Size() == 0 {
			continue
		}
		rows, lengths := home.Extent[0], home.Extent.Shape()
		if rows.Start != row || rows.Step != 1 || !slices.Equal(lengths[1:], shape[1:]) ||
			!slices.Equal(home.Access.Strides, strides) || !op.fabric.Addressable(home.Access.Device) {
			return false
		}
		row += lengths[0]
	}
	return true
}

// readInPlace spares a second copy, which would take as long as reading from the system's cache does.
func (op *Op) readInPlace(t kernel.DType, homes []Place, r io.Reader) error {
	fill := func(memory []byte) error {
		for slab := range slices.Chunk(memory, receiveBytes) {
			if _, err := io.ReadFull(r, slab); err != nil {
				return err
			}
		}
		return nil
	}
	return op.Step(func(s *Step) error {
		for _, home := range homes {
			if home.Extent.Size() > 0 {
				s.FillInPlace(home.Access, home.Extent.Size(), t.Size(), op.Purpose(exchange.Elements), fill)
			}
		}
		return nil
	})
}

// transposed returns the same buffers as those of an array with its axes reversed. Its form has no Homes.
func transposed(f Form, homes []Place) (Form, []Place) {
	turned := Form{DType: f.DType, Shape: reversedCopy(f.Shape), Order: make([]int, len(f.Shape))}
	for i := range turned.Order {
		axis := i
		if f.Order != nil {
			axis = f.Order[i]
		}
		turned.Order[i] = len(f.Shape) - 1 - axis
	}
	places := slices.Clone(homes)
	for i, home := range homes {
		places[i].Extent, places[i].Access.Strides = reversedCopy(home.Extent), reversedCopy(home.Access.Strides)
	}
	return turned, places
}

func reversedCopy[S ~[]E, E any](s S) S {
	s = slices.Clone(s)
	slices.Reverse(s)
	return s
}

func receivedSlabs(f Form, t kernel.DType) iter.Seq2[int, plan.Region] {
	return plan.Whole(f.Shape).Slabs(0, plan.Size(f.Shape), receiveBytes/max(t.Size(), f.DType.Size()))
}

// skipSlabs is readSlabs for dry devices, which take no data.
func skipSlabs(f Form, t kernel.DType, _ io.Reader, take func(slab plan.Region, data []byte) error) error {
	for _, slab := range receivedSlabs(f, t) {
		if err := take(slab, nil); err != nil {
			return err
		}
	}
	return nil
}

// readSlabs hands take each slab of a form, in the form's dtype. r is read ahead on another goroutine, which has ended
// when readSlabs returns.
func readSlabs(f Form, t kernel.DType, r io.Reader, take func(slab plan.Region, data []byte) error) (err error) {
	type filled struct {
		slab plan.Region
		data []byte
		err  error
	}
	free, ready := make(chan []byte, readAhead), make(chan filled, readAhead)
	for range readAhead {
		free <- nil
	}
	go func() {
		defer close(ready)
		var raw []byte
		for _, slab := range receivedSlabs(f, t) {
			data, wanted := <-free
			if !wanted {
				return
			}
			next := filled{slab: slab, data: bytesize.Buffer(data, slab.Size()*f.DType.Size())}
			if t == f.DType {
				_, next.err = io.ReadFull(r, next.data)
			} else {
				raw = bytesize.Buffer(raw, slab.Size()*t.Size())
				_, next.err = io.ReadFull(r, raw)
				kernel.Convert(next.data, f.DType, raw, t)
			}
			if ready <- next; next.err != nil {
				return
			}
		}
	}()
	defer func() {
		close(free)
		for range ready {
		}
	}()
	for next := range ready {
		if next.err != nil {
			return next.err
		}
		if err := take(next.slab, next.data); err != nil {
			return err
		}
		free <- next.data
	}
	return nil
}
