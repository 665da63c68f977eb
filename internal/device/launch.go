package device

import "github.com/xrepl-go/xrepl/internal/kernel"

// Launch runs a program at every point of some boxes.
type Launch struct {
	Program *kernel.Program
	Scalars []kernel.Scalar
	Boxes   []Box
}

// Box is a grid of points, over which each operand lies in one buffer.
//
// Any box is valid, but devices are tuned for those that Simplify has been through.
type Box struct {
	Shape []int // no length is zero; without axes there is one point
	// Reduced counts the last axes, over which a Reduce statement combines.
	// The output's strides along them are zero.
	Reduced  int
	Operands []Access // by the program's slots; the output comes first
}

// Access says where an operand lies at each point: Offset + Σ point[i]·Strides[i] elements into Buffer.
type Access struct {
	Device  int // that holds Buffer: the launching device, or for a Load a peer with a Direct route
	Buffer  Buffer
	Offset  int
	Strides []int // may be negative or zero
	// For Gather and Scatter, index i lies i·Pitch elements further on, where 0 <= i < Limit.
	Pitch, Limit int
}

// Points returns the number of points in the box.
func (b *Box) Points() int {
	n := 1
	for _, length := range b.Shape {
		n *= length
	}
	return n
}

// Reach returns the lowest and the highest element that the access can touch over a box of that shape.
// An indexed access is that of a Gather or a Scatter, and its Limit must be positive.
func (a *Access) Reach(shape []int, indexed bool) (low, high int) {
	low, high = a.Offset, a.Offset
	extend := func(by int) { low, high = low+min(by, 0), high+max(by, 0) }
	for axis, length := range shape {
		extend((length - 1) * a.Strides[axis])
	}
	if indexed {
		extend((a.Limit - 1) * a.Pitch)
	}
	return low, high
}
