package matmul

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// space has a point for each multiplication. Its axes are the batch's, the rows, the columns, and the contracted one.
type space struct {
	shape         []int
	batch         int // axes
	rows, columns int // their axes, or NoAxis where the operand is a vector
	factors       [2]factor
}

// factor is an operand in the space.
type factor struct {
	*engine.Array
	shape []int
	axes  []int // the space's axis that each of its own is, or NoAxis where it is broadcast
}

func newSpace(a, b *engine.Array) (space, error) {
	left, right := a.Shape(), b.Shape()
	if len(left) == 0 || len(right) == 0 {
		return space{}, fmt.Errorf("shapes %v and %v do not multiply: each needs an axis; to scale by a number, use Mul", left, right)
	}
	leftBatch, rightBatch := left[:max(len(left)-2, 0)], right[:max(len(right)-2, 0)]
	inner := left[len(left)-1]
	if other := right[len(rightBatch)]; other != inner {
		return space{}, fmt.Errorf("shapes %v and %v do not multiply: the contracted axes have the lengths %d and %d", left, right, inner, other)
	}
	batch, err := plan.Broadcast(leftBatch, rightBatch)
	if err != nil {
		return space{}, fmt.Errorf("shapes %v and %v do not multiply: the batches %v and %v do not broadcast", left, right, leftBatch, rightBatch)
	}
	s := space{shape: slices.Clone(batch), batch: len(batch), rows: plan.NoAxis, columns: plan.NoAxis}
	var rows, columns []int
	if len(left) > 1 {
		s.rows, s.shape = len(s.shape), append(s.shape, left[len(left)-2])
		rows = []int{s.rows}
	}
	if len(right) > 1 {
		s.columns, s.shape = len(s.shape), append(s.shape, right[len(right)-1])
		columns = []int{s.columns}
	}
	s.shape = append(s.shape, inner)
	s.factors[0] = factor{a, left, slices.Concat(batchAxes(leftBatch, batch), rows, []int{s.inner()})}
	s.factors[1] = factor{b, right, slices.Concat(batchAxes(rightBatch, batch), []int{s.inner()}, columns)}
	if err := plan.CheckShape(s.result()); err != nil {
		return space{}, err
	}
	if plan.Size(s.result()) > plan.MaxElements/max(inner, 1) {
		return space{}, fmt.Errorf("shapes %v and %v take more than the limit of 2^58 multiplications", left, right)
	}
	return s, nil
}

// batchAxes returns the space's axis for each batch axis of an operand, or NoAxis where that is broadcast.
func batchAxes(own, batch []int) []int {
	axes := make([]int, len(own))
	for i, length := range own {
		if axes[i] = i + len(batch) - len(own); length != batch[axes[i]] {
			axes[i] = plan.NoAxis
		}
	}
	return axes
}

// inner returns the contracted axis.
func (s space) inner() int { return len(s.shape) - 1 }

// result returns the shape of the product.
func (s space) result() []int { return slices.Clone(s.shape[:s.inner()]) }

// along returns the number for an axis, of lengths or strides, or else 1.
func along(numbers []int, axis int) int {
	if axis == plan.NoAxis {
		return 1
	}
	return numbers[axis]
}

// read returns the elements of f that a region of the space multiplies.
func (f factor) read(r plan.Region) plan.Region { return r.Project(f.axes, f.shape) }

// blocks returns f's blocks as regions of the space.
func (s space) blocks(f factor) (blocks plan.Placement) {
	own := make([]int, len(s.shape))
	for axis := range own {
		own[axis] = slices.Index(f.axes, axis)
	}
	for _, home := range f.Form().Homes {
		// A block that lacks the one index of a broadcast axis has no part in any of the space.
		if region := home.Region.Project(own, s.shape); region.Empty() || !home.Region.Empty() {
			blocks = append(blocks, plan.Home{Device: home.Device, Region: region})
		}
	}
	return blocks
}

// access returns where each point of a region of the space finds its element of f, in a place that has them.
func (f factor) access(p engine.Place, r plan.Region) device.Access {
	a := p.At(f.read(r))
	strides := make([]int, len(r))
	for own, axis := range f.axes {
		if axis != plan.NoAxis {
			strides[axis] = a.Strides[own]
		}
	}
	a.Strides = strides
	return a
}
