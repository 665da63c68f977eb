package engine

import (
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Vector returns scratch for n elements.
func (s *Step) Vector(on int, t kernel.DType, n int) Place {
	return s.Temporary(on, t.Size(), plan.Whole([]int{n}))
}

// Segment returns count elements of a dense place from first on, as a vector of their own.
func (p Place) Segment(first, count int) Place {
	p.Extent, p.Access.Offset, p.Access.Strides = plan.Whole([]int{count}), p.Access.Offset+first, []int{1}
	return p
}

// ReadBack returns memory that holds a place's elements once the step has been flushed. They count as overhead.
// On dry devices that flush fails.
func (s *Step) ReadBack(p Place, t kernel.DType) []byte {
	if s.op.Dry() {
		s.Doom(ErrDataDecides)
	}
	return s.ReadOrZeros(p, t)
}

// ReadOrZeros is ReadBack for what a plan can do without, such as the outcome of a check. Dry devices give zeros.
func (s *Step) ReadOrZeros(p Place, t kernel.DType) []byte {
	data := make([]byte, p.Extent.Size()*t.Size())
	s.Download([]exchange.Piece{Piece(InGo(p.Extent), p)}, data, t, exchange.Purpose{Cargo: exchange.Overhead})
	return data
}
