package oracle

import (
	"fmt"
	"strings"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func (g *generator) device() int { return g.between(xp.Host, xp.NumDevices()-1) }

// devices returns some devices in any order, of which Host may be one.
func (g *generator) devices() []int {
	devices := g.Perm(xp.NumDevices())
	if g.oneIn(8) {
		devices[g.IntN(len(devices))] = xp.Host
	}
	return devices[:pick(g, len(devices), g.between(1, len(devices)))]
}

// spelled is a layout with the Go that makes it.
type spelled struct {
	text   string
	layout xp.Layout
}

func (s spelled) then(name string, method func(xp.Layout, ...int) xp.Layout, args ...int) spelled {
	return spelled{fmt.Sprintf("%s.%s(%s)", s.text, name, spellAll(args)), method(s.layout, args...)}
}

func (s spelled) on(devices []int) spelled { return s.then("On", xp.Layout.On, devices...) }

func (s spelled) source() source { return source{text: s.text, value: s.layout} }

func split(axes ...int) spelled {
	return spelled{"xp.Split(" + spellAll(axes) + ")", xp.Split(axes...)}
}

// layout returns a valid layout for a shape.
func (g *generator) layout(shape []int) source {
	s := g.blocks(shape, g.Perm(len(shape)), g.devices())
	if len(shape) > 1 && g.oneIn(3) {
		s = s.then("Order", xp.Layout.Order, g.Perm(len(shape))...)
	}
	return s.source()
}

func (g *generator) blocks(shape, axes, devices []int) spelled {
	two := axes[:min(2, len(axes))]
	switch family := g.IntN(12); {
	case family == 0:
		return spelled{fmt.Sprintf("xp.On(%d)", devices[0]), xp.On(devices[0])}
	case family == 1:
		return g.indexMap(shape, two, devices)
	case family == 2 || len(shape) == 0:
		return spelled{"xp.Replicated()", xp.Replicated()}.on(devices)
	case family == 3 && len(two) == 2 && g.oneIn(2):
		rows := g.between(1, len(devices))
		return split(two...).on(devices[:len(devices)/rows*rows]).then("Grid", xp.Layout.Grid, rows, len(devices)/rows)
	case family == 3:
		return split(two...).on(devices)
	case family == 4:
		return spelled{"xp.Pencil(" + spellAll(two) + ")", xp.Pencil(two...)}.on(devices)
	case family == 5:
		return split(pick(g, []int{axes[0], xp.Whole}, []int{xp.Whole, axes[0]})...).on(devices)
	case family == 6:
		return g.uneven(shape, axes[0], devices)
	case family <= 8:
		run := pick(g, 1, g.between(2, 3)+shape[axes[0]]/40)
		return spelled{fmt.Sprintf("xp.Cyclic(%d, %d)", axes[0], run), xp.Cyclic(axes[0], run)}.on(devices)
	case family == 9:
		return split(0)
	}
	return split(axes[0]).on(devices)
}

func (g *generator) uneven(shape []int, axis int, devices []int) spelled {
	sizes, left := make([]int, len(devices)), shape[axis]
	for _, i := range g.Perm(len(sizes)) {
		sizes[i] = g.between(0, left)
		left -= sizes[i]
	}
	sizes[g.IntN(len(sizes))] += left
	return split(axis).on(devices).then("Sizes", xp.Layout.Sizes, sizes...)
}

// indexMap cuts some axes into lanes or overlapping halves, and may add a block anywhere.
func (g *generator) indexMap(shape, axes, devices []int) spelled {
	blocks := [][]string{strings.Fields(strings.Repeat(": ", len(shape)))}
	for _, axis := range axes {
		cut := g.between(0, shape[axis])
		var finer [][]string
		for _, part := range pick(g, []string{fmt.Sprint(":", cut+1), fmt.Sprint(max(cut-1, 0), ":")},
			[]string{"::2", "1::4", "3::4"}, []string{"1::2", "::2", "::-3"}, []string{":"}) {
			for _, block := range blocks {
				finer = append(finer, append([]string{}, block...))
				finer[len(finer)-1][axis] = part
			}
		}
		blocks = finer
	}
	if g.oneIn(2) {
		var block []string
		for _, n := range shape {
			block = append(block, g.span(n))
		}
		blocks = append(blocks, block)
	}
	indices := map[int][]string{}
	for _, block := range blocks {
		device := pick(g, devices...)
		indices[device] = append(indices[device], strings.Join(append(block, "..."), ", "))
	}
	return spelled{fmt.Sprintf("xp.IndexMap(%#v)", indices), xp.IndexMap(indices)}
}

// span returns a slice of an axis of length n, as NumPy spells it.
func (g *generator) span(n int) string {
	bound := func() string { return pick(g, "", "", fmt.Sprint(g.between(-n-1, n+1))) }
	return bound() + ":" + bound() + pick(g, "", "", ":2", ":3", ":-1", ":-2")
}
