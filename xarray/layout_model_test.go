package xarray_test

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/internal/intmath"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// family is a kind of layout. It draws one over some devices, for a shape whose axes come in any order.
type family struct {
	name string
	draw func(t *rapid.T, shape, axes, devices []int) xp.Layout
}

var families = []family{
	{"split", func(_ *rapid.T, _, axes, devices []int) xp.Layout { return xp.Split(axes[0]).On(devices...) }},
	{"grid", func(_ *rapid.T, _, axes, devices []int) xp.Layout {
		return xp.Split(axes[:min(2, len(axes))]...).On(devices...)
	}},
	{"sizes", drawSizes},
	{"on", func(_ *rapid.T, _, _, devices []int) xp.Layout { return xp.On(devices[0]) }},
	{"replicated", func(_ *rapid.T, _, _, devices []int) xp.Layout { return xp.Replicated().On(devices...) }},
	{"pencil", func(_ *rapid.T, _, axes, devices []int) xp.Layout {
		return xp.Pencil(axes[:min(2, len(axes))]...).On(devices...)
	}},
	{"whole", func(t *rapid.T, _, axes, devices []int) xp.Layout {
		return xp.Split(rapid.Permutation([]int{axes[0], xp.Whole}).Draw(t, "dimensions")...).On(devices...)
	}},
	{"lanes", func(_ *rapid.T, _, axes, devices []int) xp.Layout { return xp.Cyclic(axes[0], 1).On(devices...) }},
	{"runs", func(t *rapid.T, _, axes, devices []int) xp.Layout {
		return xp.Cyclic(axes[0], rapid.IntRange(2, 3).Draw(t, "run")).On(devices[:min(2, len(devices))]...)
	}},
	{"index map", drawIndexMap},
}

// drawFamily gives each the same chance, where rapid.SampledFrom would favour the first.
func drawFamily(t *rapid.T) family {
	return families[rapid.Uint64().Draw(t, "family")*0x9e3779b97f4a7c15>>32%uint64(len(families))]
}

func drawLayout(t *rapid.T, shape []int) xp.Layout { return drawFamily(t).layout(t, shape) }

// layout draws the devices, of which Host may be one, and the order in memory.
func (f family) layout(t *rapid.T, shape []int) xp.Layout {
	all := intmath.Counting(xp.NumDevices())
	if rapid.IntRange(0, 5).Draw(t, "host") == 5 {
		all = append(all, xp.Host)
	}
	devices := rapid.Permutation(all).Draw(t, "devices")
	devices = devices[:len(devices)-rapid.IntRange(0, len(devices)-1).Draw(t, "idle devices")]
	if len(shape) == 0 && f.name != "index map" {
		return xp.Replicated().On(devices...)
	}
	l := f.draw(t, shape, rapid.Permutation(intmath.Counting(len(shape))).Draw(t, "axes"), devices)
	if len(shape) > 1 && rapid.Bool().Draw(t, "ordered") {
		l = l.Order(rapid.Permutation(intmath.Counting(len(shape))).Draw(t, "order")...)
	}
	return l
}

func drawSizes(t *rapid.T, shape, axes, devices []int) xp.Layout {
	sizes := make([]int, len(devices))
	for range shape[axes[0]] {
		sizes[rapid.IntRange(0, len(sizes)-1).Draw(t, "block")]++
	}
	return xp.Split(axes[0]).On(devices...).Sizes(sizes...)
}

// drawIndexMap covers a shape with lanes and overlapping halves, and adds some blocks anywhere.
func drawIndexMap(t *rapid.T, shape, axes, devices []int) xp.Layout {
	blocks := [][]string{make([]string, len(shape))}
	for n, axis := range axes {
		parts := []string{":"}
		if n < 2 {
			cut := rapid.IntRange(0, shape[axis]).Draw(t, "cut")
			parts = rapid.SampledFrom([][]string{
				{fmt.Sprint(":", cut+1), fmt.Sprint(max(cut-1, 0), ":")}, {"::2", "1::4", "3::4"}, {"1::2", "::2", "::-3"}, parts,
			}).Draw(t, "parts")
		}
		var finer [][]string
		for _, block := range blocks {
			for _, part := range parts {
				finer = append(finer, append([]string{}, block...))
				finer[len(finer)-1][axis] = part
			}
		}
		blocks = finer
	}
	for range rapid.IntRange(0, 2).Draw(t, "more blocks") {
		blocks = append(blocks, drawAnyIndex(t, shape))
	}
	indices := map[int][]string{}
	for _, block := range blocks {
		device := rapid.SampledFrom(devices).Draw(t, "device")
		indices[device] = append(indices[device], strings.Join(append(block, "..."), ", "))
	}
	return xp.IndexMap(indices)
}

func drawAnyIndex(t *rapid.T, shape []int) (items []string) {
	for _, length := range shape {
		bound := rapid.IntRange(-length-1, length+1)
		step := rapid.SampledFrom([]int{1, 2, 3, -1, -2}).Draw(t, "step")
		items = append(items, fmt.Sprint(bound.Draw(t, "start"), ":", bound.Draw(t, "stop"), ":", step))
	}
	return items
}
