package checkpoint

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/xrepl-go/xrepl/internal/plan"
)

// MarshalLayout returns a layout as the manifest would have it, for one that is a Go value.
func MarshalLayout(l plan.Layout) ([]byte, error) { return json.Marshal(layoutOf(l)) }

// UnmarshalLayout undoes MarshalLayout.
func UnmarshalLayout(text []byte) (plan.Layout, error) {
	var stored layout
	if err := json.Unmarshal(text, &stored); err != nil {
		return plan.Layout{}, err
	}
	return stored.recipe().Layout()
}

func layoutOf(l plan.Layout) layout {
	r := l.Recipe()
	stored := layout{Rule: r.Rule, Run: r.Run, Devices: r.Devices, Sizes: r.Sizes, Grid: r.Grid, Order: r.Order, Indices: r.Indices, Shape: r.Shape}
	for _, axis := range r.Axes {
		stored.Axes = append(stored.Axes, unless(axis, plan.Unsplit))
	}
	for _, home := range r.Blocks {
		b := block{home.Device, [][3]int{}}
		for _, along := range home.Region {
			b.Ranges = append(b.Ranges, [3]int{along.Start, along.Step, along.Count})
		}
		stored.Blocks = append(stored.Blocks, b)
	}
	return stored
}

func (l layout) recipe() plan.Recipe {
	r := plan.Recipe{Rule: l.Rule, Run: l.Run, Devices: l.Devices, Sizes: l.Sizes, Grid: l.Grid, Order: l.Order, Indices: l.Indices, Shape: l.Shape}
	for _, axis := range l.Axes {
		r.Axes = append(r.Axes, orElse(axis, plan.Unsplit))
	}
	for _, b := range l.Blocks {
		home := plan.Home{Device: b.Device, Region: plan.Region{}}
		for _, along := range b.Ranges {
			home.Region = append(home.Region, plan.Range{Start: along[0], Step: along[1], Count: along[2]})
		}
		r.Blocks = append(r.Blocks, home)
	}
	return r
}

// unless returns nil for the number that stands for none.
func unless(number, none int) *int {
	if number == none {
		return nil
	}
	return &number
}

func orElse(number *int, none int) int {
	if number == nil {
		return none
	}
	return *number
}

// standIn returns the device that takes another's place among count. Host keeps its own.
func standIn(device, count int) int {
	if device < 0 {
		return plan.Host
	}
	return device % count
}

// nearest returns a layout like one that does not fit count devices. It keeps the rule, the axes and the order in memory.
// Each device gives way to its stand-in, and sizes and grids to even ones.
func nearest(r plan.Recipe, count int) (plan.Layout, error) {
	near := plan.Recipe{Rule: r.Rule, Axes: r.Axes, Run: r.Run, Order: r.Order, Shape: r.Shape, Indices: map[int][]string{}}
	for _, device := range r.Devices {
		if device = standIn(device, count); !slices.Contains(near.Devices, device) {
			near.Devices = append(near.Devices, device)
		}
	}
	for _, device := range slices.Sorted(maps.Keys(r.Indices)) {
		near.Indices[standIn(device, count)] = append(near.Indices[standIn(device, count)], r.Indices[device]...)
	}
	for device, indices := range near.Indices {
		near.Indices[device] = distinct(indices, func(index string) string { return index })
	}
	for _, home := range r.Blocks {
		near.Blocks = append(near.Blocks, plan.Home{Device: standIn(home.Device, count), Region: home.Region})
	}
	near.Blocks = distinct(near.Blocks, plan.Home.Key)
	return near.Layout()
}

// distinct drops the blocks that a device would hold twice.
func distinct[T any, K comparable](blocks []T, key func(T) K) []T {
	seen := map[K]bool{}
	return slices.DeleteFunc(blocks, func(block T) bool {
		again := seen[key(block)]
		seen[key(block)] = true
		return again
	})
}
