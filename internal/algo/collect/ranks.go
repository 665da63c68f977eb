package collect

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Rank is what one rank brings to a collective. Several ranks may share a device, which may be Host.
type Rank struct {
	Device int
	// Source is any view. What Device lacks of it is fetched, and leaves no copy.
	// Broadcast and Scatter look only at the root's.
	Source *engine.Array
	// Into, unless it is nil, gets the rank's result, whose shape and dtype it must have. It is any view in any layout,
	// and may overlap the sources. It is ignored on a rank that gets no result, and a Broadcast does not write the
	// root's if that is its Source.
	Into *engine.Array
}

// Run carries out a call, and returns each rank's result: its Into, or else a new array on its device.
// Reduce and Gather give nil but on the root. [Kind] says what the results are.
func Run(op *engine.Op, c Call, ranks []Rank) ([]*engine.Array, error) {
	g, err := c.groupOf(op, ranks)
	if err != nil {
		return nil, err
	}
	byRank := make([]*engine.Array, len(ranks))
	if root := ranks[c.Root]; c.Kind == Broadcast && root.Into == root.Source {
		byRank[c.Root], g.Outputs = root.Into, slices.Delete(g.Outputs, c.Root, c.Root+1)
	}
	j := job{Call: c, groups: []Group{g}}
	for _, in := range g.Inputs {
		j.sources = append(j.sources, ranks[in.Rank].Source)
	}
	for i, out := range g.Outputs {
		rank, shape := ranks[out.Rank], out.Region.Shape()
		home := plan.Home{Device: rank.Device, Region: plan.Whole(shape)}
		f := engine.Form{DType: j.dtype(), Shape: shape, Homes: plan.Placement{home}, Hint: plan.On(rank.Device)}
		j.results = append(j.results, result{f, []int{i}, rank.Into})
	}
	arrays, err := j.run(op)
	if err != nil {
		return nil, err
	}
	for i, out := range g.Outputs {
		byRank[out.Rank] = arrays[i]
	}
	return byRank, nil
}

func (c Call) groupOf(op *engine.Op, ranks []Rank) (Group, error) {
	if err := c.checkRoot(len(ranks)); err != nil {
		return Group{}, err
	}
	devices, shapes, first := make([]int, len(ranks)), make([][]int, len(ranks)), -1
	for r, rank := range ranks {
		if err := plan.CheckDevice(rank.Device, op.NumDevices()); err != nil {
			return Group{}, err
		}
		devices[r] = rank.Device
		if r != c.Root && (c.Kind == Broadcast || c.Kind == Scatter) {
			continue
		}
		if err := rank.Source.Check(); err != nil {
			return Group{}, fmt.Errorf("rank %d: %w", r, err)
		}
		shapes[r] = rank.Source.Shape()
		if first < 0 {
			first = r
		}
		if t, want := rank.Source.DType(), ranks[first].Source.DType(); t != want {
			return Group{}, fmt.Errorf("rank %d has dtype %v and rank %d has %v", r, t, first, want)
		}
	}
	return c.Group(devices, shapes)
}
