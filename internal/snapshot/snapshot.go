package snapshot

import (
	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Array is where an array lies. Regions are in its own indices, a view's too.
type Array struct {
	DType  kernel.DType
	Shape  []int
	Bytes  int64
	Layout string // "split(0) sizes 4,5,5,5"
	Mode   string // "sum", "prod", "min" or "max" if the blocks are contributions
	View   bool   // it shows part of another array, or that array in another order
	Loss   string // why it has lost elements, if it has
	Blocks []Block
	// Combined is the value of an array whose blocks are Partial, if values were asked for.
	Combined Sample
}

// A table of more than maxBlocks lists only EdgeBlocks from each end.
const (
	maxBlocks  = 16
	EdgeBlocks = 6
)

// Listed reports whether a table of count blocks has a row for a block. Only those get their values.
func Listed(block, count int) bool {
	return count <= maxBlocks || block < EdgeBlocks || block >= count-EdgeBlocks
}

// Copy is some elements on one device.
type Copy struct {
	Device     int
	DeviceName string // "gpu:0", "host"
	Region     plan.Region
	Bytes      int64
	State      coherence.State
	Version    int
}

// Block is a block at its home, with its copies elsewhere.
type Block struct {
	Copy
	Copies []Copy
	Rank   int    // that serves the home in a job,
	Host   string // and its machine; empty without a job
	Lost   bool   // some of its elements are valid nowhere
	Values Sample // empty unless values were asked for and the block has been computed
}

// Sample is the first and the last values of some elements, in row-major order.
// Tail is empty when Head has them all.
type Sample struct{ Head, Tail []kernel.Scalar }

// Excerpt is an array's values without the middle of its long axes.
type Excerpt struct {
	DType kernel.DType
	Shape []int // of the array
	// Shown is the shape of Values. Where it is shorter than Shape, it is even: half from each end.
	Shown  []int
	Values []kernel.Scalar // row-major
}
