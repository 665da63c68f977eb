package xarray

import (
	"strings"

	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/engine"
)

// State is what a block or a copy is worth.
type State uint8

// The states.
const (
	Invalid  State = iota // stale or absent
	Shared                // valid, and some of it is valid elsewhere too
	Modified              // the only valid copy
	Partial               // one contribution to a sum, product, minimum or maximum not yet combined
	Pending               // not yet computed
)

// String returns the state's name, such as "Modified".
func (s State) String() string { return coherence.State(s).String() }

// Block is a snapshot of one block. Taking it computes, moves and changes nothing.
type Block struct {
	Device  int     // its home
	Index   string  // its elements, as a NumPy index with explicit bounds: "0:5", "4:7, 0:16:2", "2:2"
	Ranges  []Range // the same, for each axis
	Shape   []int
	Bytes   int64
	State   State // at home
	Version int   // 1 at creation, one more for each write that touches the block
	Copies  []Copy
}

// Copy is all or part of a block away from its home. A stale copy stays listed, as Invalid, until it
// is refreshed or its memory is needed.
type Copy struct {
	Device  int
	Index   string
	Bytes   int64
	State   State
	Version int
}

// Blocks describes a's blocks. Those of a view are the parts of its base's blocks that it covers,
// in the view's own indices.
func (a *Array) Blocks() []Block {
	shot, err := a.inner("Blocks").Snapshot(0)
	check("Blocks", err)
	blocks := make([]Block, len(shot.Blocks))
	for i, b := range shot.Blocks {
		blocks[i] = Block{
			Device: b.Device, Index: b.Region.Index(shot.Shape), Shape: b.Region.Shape(),
			Bytes: b.Bytes, State: State(b.State), Version: b.Version,
		}
		for axis, along := range b.Region {
			blocks[i].Ranges = append(blocks[i].Ranges, Range{along.Start, along.StopWithin(shot.Shape[axis]), along.Step})
		}
		for _, c := range b.Copies {
			blocks[i].Copies = append(blocks[i].Copies, Copy{c.Device, c.Region.Index(shot.Shape), c.Bytes, State(c.State), c.Version})
		}
	}
	return blocks
}

// Block returns a view of one block. A write through it reaches every replica.
// Where the blocks are Partial, it is that block's own contribution, until the array is combined.
func (a *Array) Block(i int) *Array {
	inner := a.inner("Block")
	return produce("Block", func(op *engine.Op) (*engine.Array, error) { return op.Block(inner, i) })
}

// Overview returns the table that the prompt prints. It computes a if it is Pending.
func (a *Array) Overview() string {
	inner := a.inner("Overview")
	check("Overview", inner.Eval())
	shot, err := inner.Snapshot(display.Edge)
	check("Overview", err)
	return strings.TrimSuffix(display.Table("", shot, display.Style{}), "\n")
}
