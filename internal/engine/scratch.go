package engine

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// scratch is the Go memory that operations plan in. The engine's lock guards it. Between operations it
// refers to no array and no lease, and so keeps none of the devices' memory alive.
type scratch struct {
	steps     []*Step     // that are not in use
	lowerings []*lowering // the first few are in use
	lowered   int

	// What was asked for last. A loop asks for the same again and again.
	identity plan.View
	form     *Form

	ints       slab[int]
	scalars    slab[kernel.Scalar]
	regions    slab[plan.Region]
	places     slab[Place]
	placeLists slab[[]Place]
	located    slab[[][]Place]
	accesses   slab[device.Access]
	boxes      slab[device.Box]
	launches   slab[device.Launch]
}

// slabLength is how many values a slab allocates at once.
const slabLength = 128

// slab makes many small slices with one allocation. It never hands out the same memory twice, so they may
// be kept. But each keeps its neighbours alive, so T must not refer to an array or a lease.
type slab[T any] struct{ rest []T }

// take returns n zero values.
func (s *slab[T]) take(n int) []T {
	if n > len(s.rest) || s.rest == nil {
		if n > slabLength/4 {
			return make([]T, n)
		}
		s.rest = make([]T, slabLength)
	}
	taken := s.rest[:n:n]
	s.rest = s.rest[n:]
	return taken
}

// of returns a copy of the values.
func (s *slab[T]) of(values ...T) []T { return append(s.take(len(values))[:0], values...) }

// identity returns the view that shows a shape as it is.
func identity(shape []int) plan.View {
	last := &process.scratch.identity
	if last.Axes == nil || !last.HasShape(shape) {
		*last = plan.Identity(shape)
	}
	return *last
}

// shared returns a form that is equal to f, and must not be changed.
func shared(f *Form) *Form {
	last := &process.scratch.form
	if *last == nil || !f.same(*last) {
		*last = new(*f)
		(*last).Shape = slices.Clone(f.Shape)
	}
	return *last
}

// newLowering returns an empty lowering, which lasts until the step ends, or else the operation.
func newLowering() *lowering {
	s := &process.scratch
	if s.lowered == len(s.lowerings) {
		s.lowerings = append(s.lowerings, new(lowering))
	}
	s.lowered++
	return s.lowerings[s.lowered-1]
}

// rewind ends the lowerings after the first n.
func (s *scratch) rewind(n int) {
	for _, l := range s.lowerings[n:s.lowered] {
		l.reset()
	}
	s.lowered = n
}

// emptied returns a list's memory, which then refers to nothing.
func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}
