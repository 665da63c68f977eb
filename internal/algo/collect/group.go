package collect

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/plan"
)

// Block is a buffer of a rank. For Broadcast, AllGather, Gather and Scatter, an output gets the elements
// of the inputs that have its indices. The other kinds have one input for each rank, which starts at index 0.
type Block struct {
	Rank   int
	Region plan.Region
}

// Group is the ranks of one collective, with what they have and what they get.
type Group struct {
	Devices         []int // by rank
	Inputs, Outputs []Block
}

// Group returns the group of ranks whose sources have those shapes. Broadcast and Scatter look only at the root's.
func (c Call) Group(devices []int, shapes [][]int) (Group, error) {
	if err := c.checkShapes(shapes); err != nil {
		return Group{}, err
	}
	g, n, first := Group{Devices: devices}, len(devices), plan.Whole(shapes[0])
	for rank, shape := range shapes {
		g.Inputs = append(g.Inputs, Block{rank, plan.Whole(shape)})
	}
	switch c.Kind {
	case AllReduce, Scan, Shift:
		g.Outputs = onEach(n, first)
	case Reduce:
		g.Outputs = []Block{{c.Root, first}}
	case ReduceScatter:
		g.Outputs = splitOver(n, first, c.axis)
	case Broadcast:
		g.Inputs = g.Inputs[c.Root:][:1]
		g.Outputs = onEach(n, g.Inputs[0].Region)
	case Scatter:
		g.Inputs = g.Inputs[c.Root:][:1]
		g.Outputs = splitOver(n, g.Inputs[0].Region, c.axis)
	case AllGather:
		g.Outputs = onEach(n, join(g.Inputs, c.axis))
	case Gather:
		g.Outputs = []Block{{c.Root, join(g.Inputs, c.axis)}}
	case AllToAll, AllToAllV:
		counts := c.counts(g)
		for to := range n {
			rows := 0
			for from := range n {
				rows += counts[from][to]
			}
			g.Outputs = append(g.Outputs, Block{to, first.With(c.axis, plan.Span(0, rows))})
		}
	}
	return g, nil
}

func onEach(ranks int, region plan.Region) []Block {
	blocks := make([]Block, ranks)
	for rank := range blocks {
		blocks[rank] = Block{rank, region}
	}
	return blocks
}

// splitOver cuts one axis of a region evenly.
func splitOver(ranks int, region plan.Region, axis int) []Block {
	blocks, along := make([]Block, ranks), region[axis]
	for rank := range blocks {
		part := plan.EvenPart(along.Count, ranks, rank)
		blocks[rank] = Block{rank, region.With(axis, plan.Strided(along.At(part.Start), along.Step, part.Count))}
	}
	return blocks
}

// join lays the blocks end to end, and returns the region of them all.
func join(blocks []Block, axis int) plan.Region {
	at := 0
	for i, b := range blocks {
		blocks[i].Region = b.Region.With(axis, plan.Span(at, at+b.Region[axis].Count))
		at = min(at+b.Region[axis].Count, 2*plan.MaxElements)
	}
	return blocks[0].Region.With(axis, plan.Span(0, at))
}

// counts returns, at [i][j], the rows that rank i sends to rank j.
func (c Call) counts(g Group) [][]int {
	if c.Kind == AllToAllV {
		return c.Counts
	}
	row := plan.EvenSizes(g.Inputs[0].Region[c.axis].Count, len(g.Devices))
	return slices.Repeat([][]int{row}, len(row))
}

func (c Call) checkShapes(shapes [][]int) error {
	if err := cmp.Or(checkRanks(len(shapes)), c.checkRoot(len(shapes))); err != nil {
		return err
	}
	switch c.Kind {
	case Broadcast:
		return nil
	case Scatter:
		return checkHasAxis(shapes[c.Root])
	case AllReduce, Reduce, Scan, Shift:
		return checkAlike(shapes)
	case ReduceScatter, AllToAll:
		if err := checkAlike(shapes); err != nil {
			return err
		}
		return checkHasAxis(shapes[0])
	}
	for rank, shape := range shapes {
		if err := checkHasAxis(shape); err != nil {
			return err
		}
		if !slices.Equal(shape[1:], shapes[0][1:]) {
			return fmt.Errorf("rank %d has shape %v and rank 0 has %v, which may differ only on axis 0", rank, shape, shapes[0])
		}
	}
	return nil
}

func checkAlike(shapes [][]int) error {
	for rank, shape := range shapes {
		if !slices.Equal(shape, shapes[0]) {
			return fmt.Errorf("the blocks must have one shape, but rank 0 has %v and rank %d has %v", shapes[0], rank, shape)
		}
	}
	return nil
}

func checkHasAxis(shape []int) error {
	if len(shape) == 0 {
		return fmt.Errorf("shape %v has no axis 0", shape)
	}
	return nil
}
