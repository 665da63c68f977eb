package plan

import (
	"errors"
	"fmt"
)

// Cyclic returns the layout that deals runs of an axis to the devices in turn.
func Cyclic(axis, run int) (Layout, error) {
	switch {
	case run < 1:
		return Layout{}, fmt.Errorf("the run length is %d, and must be at least 1", run)
	case axis == Unsplit:
		return Layout{}, errors.New("runs are dealt along an axis, and Whole is none; use Replicated")
	}
	return Layout{rule: cyclic, axes: []int{axis}, run: run}, nil
}

// placeCyclic gives a block to each run, or a strided one to each device where runs are single indices.
func (l Layout) placeCyclic(shape []int, count int) (Placement, error) {
	if l.run == 1 {
		return l.placeGrid(shape, count)
	}
	g, err := l.gridFor(shape, count)
	if err != nil {
		return nil, err
	}
	axis, devices := g.Axes[0], l.devicesOf(count)[:g.Parts[0]]
	length := shape[axis]
	runs := max(length-1, 0)/l.run + 1
	if runs > MaxBlocks {
		return nil, fmt.Errorf("%v cuts length %d into %d blocks, more than the limit of %d; use longer runs, or runs of 1",
			l, length, runs, MaxBlocks)
	}
	homes, all := make(Placement, runs), Whole(shape)
	for i := range homes {
		start := i * l.run
		homes[i] = Home{devices[i%len(devices)], all.With(axis, Span(start, start+min(l.run, length-start)))}
	}
	return homes, nil
}

// lanes deals single indices to that many parts.
func lanes(length, parts int) []Range {
	ranges := make([]Range, parts)
	for i, size := range EvenSizes(length, parts) {
		ranges[i] = Strided(min(i, length), parts, size)
	}
	return ranges
}
