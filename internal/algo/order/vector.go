package order

import (
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// vector returns scratch for n elements.
func vector(s *engine.Step, on int, t kernel.DType, n int) engine.Place {
	return s.Temporary(on, t.Size(), plan.Whole([]int{n}))
}

// flat returns a dense place as a vector.
func flat(p engine.Place) engine.Place { return laidOut(p, 0, plan.Whole([]int{p.Extent.Size()})) }

// segment returns count elements of a dense place from first on, as a vector.
func segment(p engine.Place, first, count int) engine.Place {
	return laidOut(p, first, plan.Whole([]int{count}))
}

// laidOut returns the place of a region that lies in row-major order in a dense place, from element first on.
func laidOut(p engine.Place, first int, region plan.Region) engine.Place {
	p.Extent, p.Access.Offset, p.Access.Strides = region, p.Access.Offset+first, plan.RowMajor(region.Shape())
	return p
}

// download returns memory that holds a vector once the step has been flushed.
func download(s *engine.Step, v engine.Place, t kernel.DType) []byte {
	data := make([]byte, v.Extent.Size()*t.Size())
	s.Download([]exchange.Piece{copyOf(engine.InGo(v.Extent), v)}, data, t, exchange.Purpose{Cargo: exchange.Overhead})
	return data
}
