package cpu

import (
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

const (
	stripPoints = 2048 // the most in a tile, unless it is turned
	chunkPoints = 256  // so few that the steps of an expression hide in the time that memory takes
	// A tile is one piece of a row, if rows are this long: dense operands then need no packing.
	longRow = 256
	// A tile spans this much of a transposed operand's fastest axis, so that it uses whole cache lines.
	crossRun = 32
	// Without totals to keep in the nearest cache, a turned tile is larger, and meets memory in longer runs.
	turnedRun, turnedPoints = 128, 8192
)

// grid cuts a box into tiles. In a strip, a tile's points lie row-major in the order of axes.
// The reduced axes come first, so that a reduction only ever combines whole rows of the kept ones.
type grid struct {
	axes                    []gridAxis // without those of length 1
	reduced                 int        // how many of them
	reducedTiles, keptTiles int
	points                  int // in a whole tile
	width                   int // its points along the kept axes
}

type gridAxis struct {
	axis           int // of the box
	length, extent int // of the box, and of a whole tile
	tiles          int
}

func (g *grid) cut(box *device.Box) { g.cutWithin(box, stripPoints) }

// cutWithin makes tiles of that many points at most, unless they are turned.
func (g *grid) cutWithin(box *device.Box, room int) {
	kept := len(box.Shape) - box.Reduced
	g.axes = g.axes[:0]
	g.addAxes(box.Shape, kept, len(box.Shape))
	g.reduced = len(g.axes)
	g.addAxes(box.Shape, 0, kept)

	growing := g.axes
	g.points = 1
	switch cross := g.crossAxis(box); {
	case cross < 0:
	case g.reduced == 0:
		room = turnedPoints
		g.grow(&g.axes[cross], turnedRun)
	case cross < g.reduced && g.axes[cross].length >= longRow:
		growing = g.axes[:g.reduced]
	default:
		g.grow(&g.axes[cross], crossRun)
	}
	for i := len(growing) - 1; i >= 0; i-- {
		if g.grow(&growing[i], room); growing[len(growing)-1].extent >= longRow {
			break
		}
	}

	g.reducedTiles, g.keptTiles, g.width = 1, 1, 1
	for i := range g.axes {
		a := &g.axes[i]
		if a.tiles = intmath.CeilDiv(a.length, a.extent); i < g.reduced {
			g.reducedTiles *= a.tiles
		} else {
			g.keptTiles, g.width = g.keptTiles*a.tiles, g.width*a.extent
		}
	}
}

func (g *grid) addAxes(shape []int, from, to int) {
	for axis := from; axis < to; axis++ {
		if shape[axis] > 1 {
			g.axes = append(g.axes, gridAxis{axis: axis, length: shape[axis], extent: 1})
		}
	}
}

// grow widens the tiles along an axis, as far as so many points allow.
func (g *grid) grow(a *gridAxis, room int) {
	others := g.points / a.extent
	a.extent = min(a.length, room/others)
	g.points = others * a.extent
}

// crossAxis returns the fastest axis of the first input that does not run along the last one, or -1.
func (g *grid) crossAxis(box *device.Box) int {
	last := len(g.axes) - 1
	if last < 1 {
		return -1
	}
	for _, access := range box.Operands[kernel.Output+1:] {
		fastest, least := last, abs(access.Strides[g.axes[last].axis])
		for i, a := range g.axes {
			if stride := abs(access.Strides[a.axis]); stride != 0 && stride < least {
				fastest, least = i, stride
			}
		}
		if fastest != last {
			return fastest
		}
	}
	return -1
}

// tile is a part of a box.
type tile struct {
	spans  []span // one for each axis of the grid
	points int
}

// span is a tile's part of one axis of the box.
type span struct{ axis, start, length int }

// move makes t the tile with that number; the last axis counts fastest.
func (t *tile) move(g *grid, number int) {
	t.points = 1
	for i := len(g.axes) - 1; i >= 0; i-- {
		a, first := &g.axes[i], 0
		if a.tiles > 1 {
			first, number = number%a.tiles*a.extent, number/a.tiles
		}
		t.spans[i] = span{a.axis, first, min(a.extent, a.length-first)}
		t.points *= t.spans[i].length
	}
}

// place returns where an access has the tile's first point, and whether the rest follow densely.
func (t *tile) place(a *device.Access) (offset int, dense bool) {
	offset, dense = a.Offset, true
	run := 1
	for i := len(t.spans) - 1; i >= 0; i-- {
		s := t.spans[i]
		offset += s.start * a.Strides[s.axis]
		dense = dense && (s.length == 1 || a.Strides[s.axis] == run)
		run *= s.length
	}
	return offset, dense
}

// after returns the tile without its first axes.
func (t *tile) after(axes int) tile {
	rest := tile{t.spans[axes:], 1}
	for _, s := range rest.spans {
		rest.points *= s.length
	}
	return rest
}

func abs(n int) int { return max(n, -n) }
