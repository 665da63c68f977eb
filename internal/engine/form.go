package engine

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Form is all that there is to know of an array before it has values.
type Form struct {
	DType kernel.DType
	Shape []int
	Homes plan.Placement
	Hint  plan.Layout // how the user put it, where several layouts give the same blocks
	Order []int       // of the axes in memory, the slowest first; nil for row-major
}

// Place returns the form of a new array in a layout. One that its devices could never hold comes with an error that IsFull.
func (op *Op) Place(t kernel.DType, shape []int, l plan.Layout) (Form, error) {
	if err := plan.CheckShape(shape); err != nil {
		return Form{}, err
	}
	homes, err := l.Place(shape, op.NumDevices())
	if err != nil {
		return Form{}, err
	}
	order, err := l.MemoryOrder(shape)
	if err != nil {
		return Form{}, err
	}
	f := Form{DType: t, Shape: shape, Homes: homes, Hint: l, Order: order}
	return f, op.checkLimits(f)
}

// Operand returns where the form lies, for planning.
func (f Form) Operand() plan.Operand { return plan.Operand{Shape: f.Shape, Homes: f.Homes} }

// same reports whether two forms are equal, without comparing their blocks one by one.
func (f *Form) same(g *Form) bool {
	return f.DType == g.DType && len(f.Homes) == len(g.Homes) && len(f.Homes) > 0 && &f.Homes[0] == &g.Homes[0] &&
		slices.Equal(f.Shape, g.Shape) && slices.Equal(f.Order, g.Order) && f.Hint.Same(&g.Hint)
}

func (f *Form) bytes(r plan.Region) int64 { return int64(r.Size() * f.DType.Size()) }

// placeIn returns the place of a region that fills a buffer in the form's order.
func (f *Form) placeIn(lease *device.Lease, extent plan.Region) Place {
	return filling(lease, extent, f.Order, process.scratch.ints.take(len(extent)))
}

// needs returns the bytes of the homes on each device.
func (f Form) needs() map[int]int64 {
	needs := map[int]int64{}
	for _, home := range f.Homes {
		needs[home.Device] += f.bytes(home.Region)
	}
	return needs
}
