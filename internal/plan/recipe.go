package plan

import (
	"errors"
	"fmt"
	"slices"
)

// Recipe is the parts of a layout, for those who store one. A part that the layout lacks is nil or zero.
type Recipe struct {
	Rule                              string // one of ruleWords
	Axes, Devices, Sizes, Grid, Order []int
	Run                               int
	Indices                           map[int][]string // of an index map
	Blocks                            Placement        // of a list of blocks
	Shape                             []int            // of the array that the layout was taken from
}

var ruleWords = []string{
	split: "split", pencil: "pencil", cyclic: "cyclic", single: "on", replicated: "replicated", mapped: "index map", listed: "blocks",
}

// Recipe returns l's parts, which must not be changed.
func (l Layout) Recipe() Recipe {
	r := Recipe{
		Rule: ruleWords[l.rule], Axes: l.axes, Devices: l.devices, Sizes: l.sizes, Grid: l.grid, Order: l.order,
		Run: l.run, Blocks: l.homes, Shape: l.shape,
	}
	if l.rule == mapped {
		r.Indices, r.Devices = map[int][]string{}, nil
		for _, block := range l.indices {
			r.Indices[block.device] = append(r.Indices[block.device], block.text)
		}
	}
	return r
}

// Layout puts the parts together again. They may come from a file, so it checks them as it would a user's.
func (r Recipe) Layout() (Layout, error) {
	l, err := r.rule()
	refine := func(with func(Layout, []int) (Layout, error), numbers []int) {
		if err == nil && numbers != nil {
			l, err = with(l, numbers)
		}
	}
	refine(Layout.WithDevices, r.Devices)
	refine(Layout.WithSizes, r.Sizes)
	refine(Layout.WithGrid, r.Grid)
	refine(Layout.WithOrder, r.Order)
	l.shape = r.Shape
	return l, errors.Join(err, CheckShape(r.Shape))
}

func (r Recipe) rule() (Layout, error) {
	switch at := slices.Index(ruleWords, r.Rule); {
	case at < 0:
	case rule(at) == cyclic && len(r.Axes) == 1:
		return Cyclic(r.Axes[0], r.Run)
	case rule(at) == single && len(r.Devices) == 1:
		return On(r.Devices[0]), nil
	case rule(at) == mapped:
		return IndexMap(r.Indices)
	case rule(at) == listed && r.Blocks.tile(r.Shape):
		return Layout{rule: listed, homes: r.Blocks}, nil
	case rule(at) == split, rule(at) == pencil, rule(at) == replicated:
		return Layout{rule: rule(at), axes: r.Axes}, nil
	}
	return Layout{}, fmt.Errorf("%.40q with these parts is no layout", r.Rule)
}

// tile reports whether the blocks lie within a shape, and have all of its elements.
func (p Placement) tile(shape []int) bool {
	within := func(r Range, length int) bool {
		return r.Start >= 0 && r.Step >= 1 && (r.Count == 0 || r.Count > 0 && r.Start < length && r.Count-1 <= (length-1-r.Start)/r.Step)
	}
	outside := func(home Home) bool { return !slices.EqualFunc(home.Region, shape, within) }
	if len(p) == 0 || len(p) > MaxBlocks || CheckShape(shape) != nil || slices.ContainsFunc(p, outside) {
		return false
	}
	_, missed := p.firstMissed(shape)
	return !missed
}
