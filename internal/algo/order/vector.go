package order

import (
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// flat returns a dense place as a vector.
func flat(p engine.Place) engine.Place { return laidOut(p, 0, plan.Whole([]int{p.Extent.Size()})) }

// laidOut returns the place of a region that lies in row-major order in a dense place, from element first on.
func laidOut(p engine.Place, first int, region plan.Region) engine.Place {
	p.Extent, p.Access.Offset, p.Access.Strides = region, p.Access.Offset+first, plan.RowMajor(region.Shape())
	return p
}
