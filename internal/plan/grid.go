package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/intmath"
)

// Unsplit stands for the axis of a grid dimension that splits nothing, along which blocks repeat.
// Users know it as Whole.
const Unsplit = -1 << 31

// Grid is the arrangement of a layout's blocks.
type Grid struct {
	Parts       []int   // for each dimension
	Axes        []int   // for each dimension, the axis that it splits, counted from the front, or Unsplit
	Coordinates [][]int // for each block, its part in each dimension
}

// GridOf returns the grid that l gives a shape on a machine of count devices. One block, replicas and
// Cyclic with runs of one element have grids of one dimension; index maps and longer runs have none.
func (l Layout) GridOf(shape []int, count int) (Grid, bool) {
	switch {
	case l.rule == single || l.isGrid() && len(shape) == 0 && slices.Equal(l.gridAxes(), []int{0}):
		l = Layout{axes: []int{Unsplit}, grid: []int{1}}
	case l.rule == replicated:
		l.axes = []int{Unsplit}
	case !l.isGrid() && (l.rule != cyclic || l.run > 1):
		return Grid{}, false
	}
	g, err := l.gridFor(shape, count)
	return g, err == nil
}

func (l Layout) gridAxes() []int {
	if len(l.axes) == 0 {
		return []int{0}
	}
	return l.axes
}

// cutAxes returns the axes that the grid splits.
func (l Layout) cutAxes() []int {
	return slices.DeleteFunc(slices.Clone(l.gridAxes()), func(axis int) bool { return axis == Unsplit })
}

// sizedDimension returns the first dimension that splits an axis.
func (l Layout) sizedDimension() int {
	return slices.IndexFunc(l.gridAxes(), func(axis int) bool { return axis != Unsplit })
}

// axesIn returns the axes of the grid's dimensions, counted from the front of a shape.
func (l Layout) axesIn(shape []int) ([]int, error) {
	cut, err := AxesOf(l.cutAxes(), shape)
	if err != nil {
		return nil, err
	}
	axes := slices.Clone(l.gridAxes())
	for dimension, axis := range axes {
		if axis != Unsplit {
			axes[dimension], cut = cut[0], cut[1:]
		}
	}
	return axes, nil
}

// parts returns the parts in each dimension of the grid, where that many devices are to be had.
func (l Layout) parts(devices int) []int {
	dimensions := len(l.gridAxes())
	switch {
	case l.grid != nil:
		return l.grid
	case l.sizes == nil:
		return squarest(devices, dimensions)
	case dimensions == 1:
		return []int{len(l.sizes)}
	}
	return slices.Insert(squarest(max(devices/len(l.sizes), 1), dimensions-1), l.sizedDimension(), len(l.sizes))
}

func (l Layout) gridFor(shape []int, count int) (Grid, error) {
	axes, err := l.axesIn(shape)
	if err != nil {
		return Grid{}, fmt.Errorf("%v: %w", l, err)
	}
	devices := len(l.devicesOf(count))
	parts := l.parts(devices)
	if blocks := Size(parts); blocks > devices || l.devices != nil && blocks < devices {
		return Grid{}, fmt.Errorf("%v has %d blocks for %d devices", l, blocks, devices)
	}
	return Grid{parts, axes, coordinates(parts, axes)}, nil
}

// coordinates lists the points of a grid in the index order of their blocks, replicas side by side.
func coordinates(parts, axes []int) [][]int {
	dimensions := intmath.Counting(len(parts))
	slices.SortStableFunc(dimensions, func(d, e int) int { return cmp.Compare(uint(axes[d]), uint(axes[e])) })
	points := make([][]int, Size(parts))
	for block := range points {
		points[block] = make([]int, len(parts))
		rest := block
		for _, d := range slices.Backward(dimensions) {
			points[block][d], rest = rest%parts[d], rest/parts[d]
		}
	}
	return points
}

// rankOf counts the points of a grid row by row.
func rankOf(point, parts []int) int {
	rank := 0
	for d, part := range point {
		rank = rank*parts[d] + part
	}
	return rank
}

// placeGrid deals the devices over the grid row by row.
func (l Layout) placeGrid(shape []int, count int) (Placement, error) {
	g, err := l.gridFor(shape, count)
	if err != nil {
		return nil, err
	}
	cuts := make([][]Range, len(g.Axes))
	for d, axis := range g.Axes {
		if axis == Unsplit {
			continue
		}
		if cuts[d], err = l.cut(axis, shape[axis], g.Parts[d]); err != nil {
			return nil, err
		}
	}
	homes, devices := make(Placement, len(g.Coordinates)), l.devicesOf(count)
	for block, point := range g.Coordinates {
		region := Whole(shape)
		for d, part := range point {
			if cuts[d] != nil {
				region[g.Axes[d]] = cuts[d][part]
			}
		}
		homes[block] = Home{devices[rankOf(point, g.Parts)], region}
	}
	return homes, nil
}

// cut returns the parts of one axis.
func (l Layout) cut(axis, length, parts int) ([]Range, error) {
	switch {
	case l.sizes != nil:
		total := 0
		for _, size := range l.sizes {
			total = min(total+size, 2*MaxElements)
		}
		if total != length {
			return nil, fmt.Errorf("sizes %v add up to %d, but axis %d has length %d", l.sizes, total, axis, length)
		}
		return spans(l.sizes), nil
	case l.rule == pencil:
		return spans(pencilSizes(length, parts)), nil
	case l.rule == cyclic:
		return lanes(length, parts), nil
	}
	return spans(EvenSizes(length, parts)), nil
}

// SplitEvenly cuts one axis of a shape over some devices.
func SplitEvenly(shape []int, axis int, devices []int) Placement {
	homes, all := make(Placement, len(devices)), Whole(shape)
	for i, along := range spans(EvenSizes(shape[axis], len(devices))) {
		homes[i] = Home{devices[i], all.With(axis, along)}
	}
	return homes
}

// spans lays ranges of those lengths end to end.
func spans(sizes []int) []Range {
	ranges, at := make([]Range, len(sizes)), 0
	for i, size := range sizes {
		ranges[i], at = Span(at, at+size), at+size
	}
	return ranges
}

// EvenPart returns part i of a length that is cut as by EvenSizes.
func EvenPart(length, parts, i int) Range {
	start := func(i int) int { return i*(length/parts) + min(i, length%parts) }
	return Span(start(i), start(i+1))
}

// EvenSizes cuts a length into parts that differ by at most one, the longer ones first.
func EvenSizes(length, parts int) []int {
	sizes := slices.Repeat([]int{length / parts}, parts)
	for i := range length % parts {
		sizes[i]++
	}
	return sizes
}

// pencilSizes cuts a length at each length*p/parts.
func pencilSizes(length, parts int) []int {
	sizes, at := make([]int, parts), 0
	for p := range sizes {
		stop, _ := intmath.MulDiv(length, p+1, parts)
		sizes[p], at = stop-at, stop
	}
	return sizes
}

// squarest factors count into that many falling numbers, the first as small as can be.
func squarest(count, factors int) []int {
	if factors == 1 {
		return []int{count}
	}
	for first := 1; ; first++ {
		if count%first == 0 {
			if rest := squarest(count/first, min(factors-1, count/first)); rest[0] <= first {
				return slices.Concat([]int{first}, rest, slices.Repeat([]int{1}, factors-1-len(rest)))
			}
		}
	}
}
