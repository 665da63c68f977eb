package matmul

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// maxMeetings bounds the search for blocks that meet on a device, as a multiple of the operands' blocks.
const maxMeetings = 16

// follow deals the space out as the operands lie, and says which of them leads. Where their blocks meet at
// every point on some device, it is computed there. Else the leader stays, and the other comes to it.
func (s space) follow() (deal plan.Reduction, leader int) {
	both := [2]plan.Placement{s.blocks(s.factors[0]), s.blocks(s.factors[1])}
	if s.claim(both[1]) > s.claim(both[0]) {
		leader = 1
	}
	blocks := both[leader]
	if met := meetings(blocks, both[1-leader]); len(met) > 0 && !met.Equal(blocks.Filled()) && covers(met, s.shape) {
		blocks = met
	}
	deal = plan.Operand{Shape: s.shape, Homes: blocks}.Reduced(intmath.Counting(s.inner()), s.result())
	if plan.Size(s.shape) == 0 && (len(blocks) == 0 || !covers(deal.Homes, s.result())) {
		home := plan.Home{Device: s.factors[leader].Form().Homes[0].Device, Region: plan.Whole(s.result())}
		return s.into(plan.Placement{home}), leader
	}
	return deal, leader
}

// claim ranks an operand's right to stay where it is.
func (s space) claim(blocks plan.Placement) int {
	const onHost, replicated, onOneDevice, splitInner, splitOuter = 0, 1, 2, 3, 4
	if filled := blocks.Filled(); len(filled) > 0 {
		blocks = filled
	}
	for axis, length := range s.shape[:s.inner()] {
		if blocks.Splits(axis, length) {
			return splitOuter
		}
	}
	switch {
	case blocks.IsSplit(s.shape):
		return splitInner
	case len(blocks) > 1:
		return replicated
	case len(blocks) == 1 && blocks[0].Device != plan.Host:
		return onOneDevice
	}
	return onHost
}

// holding is the blocks of one device. Its zero value has none.
type holding struct {
	plan.Finder
	regions []plan.Region
}

func holdingsOf(blocks plan.Placement) map[int]holding {
	held := map[int]holding{}
	for _, block := range blocks.Filled() {
		h := held[block.Device]
		h.Add(block.Region)
		h.regions = append(h.regions, block.Region)
		held[block.Device] = h
	}
	return held
}

// meetings returns what a block of each operand has in common on one device, or nil if those are too many.
func meetings(first, second plan.Placement) (met plan.Placement) {
	held := holdingsOf(second)
	for _, block := range first.Filled() {
		h := held[block.Device]
		for i := range h.Overlapping(block.Region) {
			common, _ := block.Region.Intersect(h.regions[i])
			met = append(met, plan.Home{Device: block.Device, Region: common})
		}
		if len(met) > min(maxMeetings*(len(first)+len(second)), plan.MaxBlocks) {
			return nil
		}
	}
	return met
}

func covers(blocks plan.Placement, shape []int) bool {
	lacking := plan.Size(shape)
	for _, own := range blocks.Owned() {
		lacking -= own.Size()
	}
	return lacking == 0
}

// into deals the space out so that each of some blocks of the result is computed whole, at its home.
func (s space) into(homes plan.Placement) plan.Reduction {
	deal := plan.Reduction{Homes: homes}
	for _, home := range homes {
		deal.Inputs = append(deal.Inputs, plan.SetOf(append(slices.Clone(home.Region), plan.Span(0, s.shape[s.inner()]))))
	}
	return deal
}
