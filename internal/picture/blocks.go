package picture

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/internal/snapshot"
)

const (
	maxTiles  = 64 // with more, each device's blocks are drawn as one
	maxLayers = 8
	maxListed = 8 // devices in a legend
)

// A tile is a box of a block's elements, or the box around all those of a device.
type tile struct {
	box    plan.Region
	ink    ink
	name   string
	sparse bool // it lacks some elements of the box
	layer  int  // the tiles of a layer do not overlap
}

// tiling is how an array's blocks are drawn.
type tiling struct {
	tiles  []tile
	layers int
	legend []entry
}

func tilingOf(a snapshot.Array) (t tiling) {
	blocks := slices.DeleteFunc(slices.Clone(a.Blocks), func(b snapshot.Block) bool { return b.Region.Empty() })
	var firsts []snapshot.Block // of each device
	counts := map[int]int{}
	for _, b := range blocks {
		if counts[b.Device]++; counts[b.Device] == 1 {
			firsts = append(firsts, b)
		}
	}
	if t.tiles = exactTiles(blocks); t.tiles == nil {
		t.tiles = deviceTiles(blocks)
	}
	for _, b := range firsts[:min(len(firsts), maxListed)] {
		text := fmt.Sprintf("%s [%s]", b.DeviceName, b.Region.Index(a.Shape))
		if counts[b.Device] > 1 {
			text += fmt.Sprintf(" and %d more", counts[b.Device]-1)
		}
		t.legend = append(t.legend, entry{'■', ink(b.Device), text})
	}
	if len(firsts) > maxListed {
		t.legend = append(t.legend, remark("… "+display.Counted(len(firsts)-maxListed, "more device")))
	}
	t.stack()
	return t
}

// exactTiles cuts the blocks into boxes without gaps, unless that gives too many.
func exactTiles(blocks []snapshot.Block) (tiles []tile) {
	for _, b := range blocks {
		for rest := []plan.Region{b.Region}; len(rest) > 0; rest = rest[1:] {
			box := rest[0]
			if axis := slices.IndexFunc(box, func(along plan.Range) bool { return along.Step > 1 }); axis >= 0 {
				along := box[axis]
				rest = append(rest, box.With(axis, plan.Span(along.Start, along.Start+1)), box.With(axis, plan.Strided(along.At(1), along.Step, along.Count-1)))
			} else if tiles = append(tiles, tile{box: box, ink: ink(b.Device), name: b.DeviceName}); len(tiles) > maxTiles {
				return nil
			}
		}
	}
	return tiles
}

func deviceTiles(blocks []snapshot.Block) (tiles []tile) {
	tileOf := map[int]int{}
	for _, b := range blocks {
		if i, known := tileOf[b.Device]; known {
			tiles[i].box, tiles[i].sparse = around(tiles[i].box, b.Region), true
			continue
		}
		box := around(b.Region, b.Region)
		tileOf[b.Device] = len(tiles)
		tiles = append(tiles, tile{box: box, ink: ink(b.Device), name: b.DeviceName, sparse: box.Size() > b.Region.Size()})
	}
	return tiles
}

func around(r, s plan.Region) plan.Region {
	box := make(plan.Region, len(r))
	for axis := range box {
		box[axis] = plan.Span(min(r[axis].Start, s[axis].Start), max(r[axis].Last(), s[axis].Last())+1)
	}
	return box
}

// stack puts each tile on the first layer that has room, and drops those for which none has.
func (t *tiling) stack() {
	var stacked []tile
	for _, next := range t.tiles {
		for slices.ContainsFunc(stacked, func(other tile) bool { return other.layer == next.layer && other.box.Overlaps(next.box) }) {
			next.layer++
		}
		if next.layer < maxLayers {
			stacked, t.layers = append(stacked, next), max(t.layers, next.layer+1)
		}
	}
	t.tiles = stacked
}

// at returns the first tile that has an element, or -1.
func (t tiling) at(index ...int) int {
	return slices.IndexFunc(t.tiles, func(candidate tile) bool {
		return slices.EqualFunc(candidate.box, index, plan.Range.Has)
	})
}

// label returns the tile's name, or else its device's number, or nothing: the first that fits.
func (t tile) label(columns int) string {
	for _, text := range []string{t.name, fmt.Sprint(t.ink)} {
		if len(text) <= columns {
			return text
		}
	}
	return ""
}
