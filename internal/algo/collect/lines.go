package collect

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// lines is an array's blocks as groups of ranks: the lines of its grid along one dimension, or one line of them all.
type lines struct {
	engine.Form
	blocks    [][]int    // by line and by rank
	grid      *plan.Grid // or nil
	dimension int
}

func linesOf(op *engine.Op, a *engine.Array, along *int) (lines, error) {
	l := lines{Form: a.Form()}
	if along == nil {
		l.blocks = [][]int{intmath.Counting(len(l.Homes))}
		return l, nil
	}
	layout := op.Layout(a)
	g, ok := layout.GridOf(l.Shape, op.NumDevices())
	switch {
	case !ok:
		return l, fmt.Errorf("Along(%d) needs a grid, and the blocks of %v form none", *along, layout)
	case *along < 0 || *along >= len(g.Parts):
		return l, fmt.Errorf("Along(%d) names no dimension of the grid %v of %v", *along, g.Parts, layout)
	}
	l.grid, l.dimension = &g, *along
	across := slices.Clone(g.Parts)
	across[*along] = 1
	strides := plan.RowMajor(across)
	l.blocks = make([][]int, plan.Size(across))
	for block, point := range g.Coordinates { // along each line, the blocks' numbers rise
		line := 0
		for d, part := range point {
			line += part % across[d] * strides[d]
		}
		l.blocks[line] = append(l.blocks[line], block)
	}
	return l, nil
}

// repeats reports whether the lines run along a dimension that splits nothing.
func (l lines) repeats() bool { return l.grid != nil && l.grid.Axes[l.dimension] == plan.Unsplit }

// axis returns the axis along which the ranks of a line cut and join: the one that the line splits, or else 0.
func (l lines) axis() int {
	if l.grid == nil || l.repeats() {
		return 0
	}
	return l.grid.Axes[l.dimension]
}

// overlap reports whether two blocks of a line have an element in common.
func (l lines) overlap() bool {
	if l.grid != nil {
		return l.repeats() && l.grid.Parts[l.dimension] > 1
	}
	size := 0
	for _, home := range l.Homes {
		size = min(size+home.Region.Size(), 2*plan.MaxElements)
	}
	return size > plan.Size(l.Shape)
}

// twins reports whether two lines have the same elements.
func (l lines) twins() bool {
	for d := 0; l.grid != nil && d < len(l.grid.Parts); d++ {
		if d != l.dimension && l.grid.Axes[d] == plan.Unsplit && l.grid.Parts[d] > 1 {
			return true
		}
	}
	return false
}

// span returns the elements that a line has among its blocks.
func (l lines) span(line []int) plan.Region {
	switch {
	case l.grid == nil:
		return plan.Whole(l.Shape)
	case l.repeats():
		return l.Homes[line[0]].Region
	}
	return l.Homes[line[0]].Region.With(l.axis(), plan.Span(0, l.Shape[l.axis()]))
}

// frame returns where a result of one block's shape lies in the whole result.
func (l lines) frame(block int) plan.Region {
	region := l.Homes[block].Region
	switch {
	case l.grid == nil:
		return plan.Whole(region.Shape())
	case l.repeats():
		return region
	}
	return region.With(l.axis(), plan.Span(0, region[l.axis()].Count))
}

// resultOf returns the array that has the outputs as its blocks, in index order.
func (l lines) resultOf(op *engine.Op, outputs plan.Placement) result {
	r := result{Form: engine.Form{DType: l.DType, Shape: make([]int, len(outputs[0].Region))}, outputs: intmath.Counting(len(outputs))}
	if l.grid != nil {
		slices.SortStableFunc(r.outputs, func(i, j int) int { return plan.CompareStarts(outputs[i].Region, outputs[j].Region) })
	}
	for _, i := range r.outputs {
		r.Homes = append(r.Homes, outputs[i])
		for axis, along := range outputs[i].Region {
			if along.Count > 0 {
				r.Shape[axis] = max(r.Shape[axis], along.Last()+1)
			}
		}
	}
	if r.Homes.Equal(l.Homes) {
		r.Order = l.Order
	}
	for _, hint := range l.hints() {
		if homes, err := hint.Place(r.Shape, op.NumDevices()); err == nil && homes.Equal(r.Homes) {
			r.Hint = hint
			break
		}
	}
	return r
}

// hints returns layouts that a result may have, and that keep the numbers of the grid's dimensions for a later Along.
func (l lines) hints() []plan.Layout {
	hints := []plan.Layout{l.Hint}
	if l.grid == nil || len(l.grid.Parts) == 1 {
		return hints
	}
	devices, strides := make([]int, len(l.Homes)), plan.RowMajor(l.grid.Parts)
	for block, point := range l.grid.Coordinates {
		rank := 0
		for d, part := range point {
			rank += part * strides[d]
		}
		devices[rank] = l.Homes[block].Device
	}
	axes := slices.Clone(l.grid.Axes)
	for _, axes[l.dimension] = range []int{plan.Unsplit, l.axis()} {
		for _, rule := range []plan.Layout{plan.Split(axes...), plan.Pencil(axes...)} {
			gridded, gridErr := rule.WithGrid(l.grid.Parts)
			if hint, err := gridded.WithDevices(devices); gridErr == nil && err == nil {
				hints = append(hints, hint)
			}
		}
	}
	return hints
}
