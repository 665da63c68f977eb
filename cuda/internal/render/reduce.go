package render

import (
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// teams says how the blocks and threads of reduce.cu share a box.
type teams struct {
	kept, reduced    walk
	across           bool // whether neighbouring threads serve neighbouring outputs
	outputs, members int  // of a block and of a team; their product is the block's threads
	tiles, splits    int  // their product is the number of blocks
}

const (
	acrossOutputs = 64 // of a block that reads across, where there are that many
	teamItems     = 4  // that a thread should have, to be worth its step in the team's total
)

func (t Tuning) teams(p *kernel.Program, b *device.Box, v Variant) teams {
	kept := len(b.Shape) - b.Reduced
	s := teams{kept: newWalk(b, 0, kept, 1, 1, 1), across: readsAcross(p, b)}
	outputs := s.kept.items()
	items := intmath.CeilDiv(b.Points()/outputs, v.Lanes*v.Unroll)

	s.members = floorPow2(items / teamItems)
	if s.across {
		s.members = min(s.members, v.Threads/min(ceilPow2(outputs), acrossOutputs))
	} else {
		s.members = min(max(s.members, min(ceilPow2(items), 32)), v.Threads)
	}
	s.members = min(s.members, floorPow2(maxPoints/outputs)) // or the blocks would be too many
	s.outputs = v.Threads / s.members
	s.reduced = newWalk(b, kept, len(b.Shape), v.Lanes, v.Unroll, s.members)

	s.tiles = intmath.CeilDiv(outputs, s.outputs)
	// Narrow types are held in 32 bits.
	accumulatorBytes := max(4, p.Statement.Reduction.Accumulator(p.Nodes[p.Statement.Value].Type).Size())
	s.splits = max(1, min(
		min(t.ReduceBlocks, 2*maxSplitTiles)/s.tiles,
		s.reduced.items()/(s.members*teamItems),
		partialsBytes/accumulatorBytes/outputs))
	return s
}

// teams appends the fields of reduce.cu's table from tiles to member_shift.
func (t *table) teams(s *teams) {
	outputShift, memberShift := log2(s.members), 0
	if s.across {
		outputShift, memberShift = 0, log2(s.outputs)
	}
	for _, n := range [...]int{s.tiles, s.splits, s.outputs, outputShift, s.members, memberShift} {
		t.uint32(n)
	}
}
