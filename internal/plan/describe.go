package plan

import (
	"slices"
	"strconv"
	"strings"
)

// Describe returns the simplest layout that gives an array its blocks on a machine of count devices.
// It prefers hint, since several rules can give the same blocks.
func Describe(o Operand, count int, hint Layout) Layout {
	hint.axes, _ = AxesOf(hint.axes, o.Shape)
	for _, l := range append([]Layout{hint}, o.candidates()...) {
		if len(o.Shape) == 0 && l.rule == split {
			continue
		}
		if bare := (Layout{rule: l.rule, axes: l.axes, sizes: l.sizes, grid: l.grid}); l.rule != single && bare.gives(o, count) {
			l = bare
		}
		if l.gives(o, count) {
			l.shape = append([]int{}, o.Shape...)
			return l
		}
	}
	return Layout{rule: listed, homes: o.Homes, shape: append([]int{}, o.Shape...)}
}

func (l Layout) gives(o Operand, count int) bool {
	homes, err := l.Place(o.Shape, count)
	return err == nil && homes.Equal(o.Homes)
}

// candidates guesses layouts from the blocks, the simplest first.
func (o Operand) candidates() []Layout {
	devices := make([]int, len(o.Homes))
	for i, home := range o.Homes {
		devices[i] = home.Device
	}
	if len(devices) == 1 {
		return []Layout{On(devices[0])}
	}
	var axes, grid []int
	for axis, length := range o.Shape {
		if !o.Homes.Splits(axis, length) {
			continue
		}
		parts := map[Range]bool{}
		for _, home := range o.Homes {
			parts[home.Region[axis]] = true
		}
		axes, grid = append(axes, axis), append(grid, len(parts))
	}
	switch len(axes) {
	case 0:
		return []Layout{{rule: replicated, devices: devices}}
	case 1:
		sizes := make([]int, len(o.Homes))
		for i, home := range o.Homes {
			sizes[i] = home.Region[axes[0]].Count
		}
		return []Layout{{axes: axes, devices: devices}, {axes: axes, devices: devices, sizes: sizes}}
	}
	return []Layout{{axes: axes, devices: devices, grid: grid}}
}

// Equal reports whether the layouts give the same blocks on a machine of count devices: for the array
// that one was taken from, or else for every array.
func (l Layout) Equal(m Layout, count int) bool {
	if l.shape == nil && m.shape == nil {
		return l.spelledOut(count).String() == m.spelledOut(count).String()
	}
	if l.shape == nil {
		l, m = m, l
	}
	if m.shape != nil && !slices.Equal(l.shape, m.shape) {
		return l.rule != listed && m.rule != listed && l.spelledOut(count).String() == m.spelledOut(count).String()
	}
	homes, err := l.Place(l.shape, count)
	return err == nil && m.gives(Operand{l.shape, homes}, count)
}

// spelledOut fills in the defaults.
func (l Layout) spelledOut(count int) Layout {
	if l.devices == nil {
		switch {
		case l.sizes != nil:
			count = min(count, len(l.sizes))
		case l.grid != nil:
			count = min(count, Size(l.grid))
		}
		l.devices = Counting(count)
	}
	if l.rule == split && l.sizes == nil && l.grid == nil {
		l.grid = squarest(len(l.devices), len(l.splitAxes()))
	}
	return l
}

// String returns the layout in words: "split(0)", "split(0,1) grid 2×2", "on(1)", "replicated on 0,2".
func (l Layout) String() string {
	var text string
	switch l.rule {
	case single:
		return "on(" + deviceList(l.devices) + ")"
	case listed:
		return "listed, " + strconv.Itoa(len(l.homes)) + " blocks"
	case replicated:
		text = "replicated"
	case split:
		text = "split(" + joinInts(l.splitAxes(), ",") + ")"
	}
	if l.sizes != nil {
		text += " sizes " + joinInts(l.sizes, ",")
	}
	if l.grid != nil {
		text += " grid " + joinInts(l.grid, "×")
	}
	if l.devices != nil {
		text += " on " + deviceList(l.devices)
	}
	return text
}

func deviceList(devices []int) string {
	names := make([]string, len(devices))
	for i, device := range devices {
		names[i] = strconv.Itoa(device)
		if device == Host {
			names[i] = "host"
		}
	}
	return strings.Join(names, ",")
}

func joinInts(numbers []int, separator string) string {
	words := make([]string, len(numbers))
	for i, number := range numbers {
		words[i] = strconv.Itoa(number)
	}
	return strings.Join(words, separator)
}
