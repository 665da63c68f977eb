package devicetest

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// sizedTypes has a dtype of each size.
var sizedTypes = []kernel.DType{kernel.Uint8, kernel.Float16, kernel.Float32, kernel.Int64, kernel.Complex128}

// disorder is how far the operands of a box are from dense and aligned.
type disorder int

const (
	plain      disorder = iota // row-major, from the first element
	shifted                    // row-major, from any element
	transposed                 // dense, with the axes in any order
	wild                       // in any order, with gaps, backwards, and for inputs broadcast
)

// arrange lays an operand over a box, and returns the elements that its buffer needs.
// Only the first axes get strides; no two of their points share an element, unless broadcast is set.
func (r *rig) arrange(shape []int, axes int, d disorder, broadcast bool) (a device.Access, size int) {
	a.Strides = make([]int, len(shape))
	order := r.random.Perm(axes)
	if d < transposed {
		slices.SortFunc(order, func(i, j int) int { return j - i })
	}
	size = 1
	for rank, axis := range order {
		if d == wild && broadcast && r.random.IntN(5) == 0 {
			continue
		}
		if d == wild && rank < 3 {
			size = size*pick(r, 1, 1, 1, 2) + pick(r, 0, 0, 1)
		}
		a.Strides[axis] = size
		if d == wild && r.random.IntN(4) == 0 {
			a.Strides[axis], a.Offset = -size, a.Offset+size*(shape[axis]-1)
		}
		size *= shape[axis]
	}
	if d != plain {
		a.Offset += r.random.IntN(8)
	}
	return a, size + 16
}

// box makes a box for a program, with a new array of small whole numbers for each operand that has a buffer.
func (r *rig) box(p *kernel.Program, shape []int, reduced int, d disorder) device.Box {
	return r.boxes(p, [][]int{shape}, reduced, d)[0]
}

// boxes is box for several shapes, whose outputs lie apart in one array.
func (r *rig) boxes(p *kernel.Program, shapes [][]int, reduced int, d disorder) []device.Box {
	boxes, outputSize := make([]device.Box, len(shapes)), 0
	for i, shape := range shapes {
		operands := make([]device.Access, p.Operands)
		access, size := r.arrange(shape, len(shape)-reduced, d, false)
		access.Offset += outputSize
		operands[kernel.Output], outputSize = access, outputSize+size
		for _, n := range p.Nodes {
			if n.Form == kernel.Load || n.Form == kernel.Position {
				operands[n.Slot], size = r.arrange(shape, len(shape), d, true)
			}
			if n.Form == kernel.Load {
				operands[n.Slot].Buffer = r.whole(n.Type, size, -9, 9).buffer
			}
		}
		boxes[i] = device.Box{Shape: shape, Reduced: reduced, Operands: operands}
	}
	output := r.whole(p.Type, outputSize, -9, 9)
	for i := range boxes {
		boxes[i].Operands[kernel.Output].Buffer = output.buffer
	}
	return boxes
}

// shape returns a random shape of that rank, with at most that many points.
func (r *rig) shape(rank, points int) []int {
	shape := make([]int, rank)
	for _, axis := range r.random.Perm(rank) {
		shape[axis] = r.between(1, min(points, pick(r, 3, 8, 70, points)))
		points /= shape[axis]
	}
	return shape
}

// simplified passes half of all boxes through Simplify, as the engine passes all.
func (r *rig) simplified(boxes ...device.Box) []device.Box {
	if r.random.IntN(2) == 0 {
		for i := range boxes {
			boxes[i] = boxes[i].Simplify()
		}
	}
	return boxes
}
