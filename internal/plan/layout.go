package plan

import (
	"errors"
	"fmt"
	"slices"
)

// Host is the device number of main memory.
const Host = -1

type rule uint8

const (
	split rule = iota
	single
	replicated
	listed // blocks that no other rule describes
)

// Layout is a rule that says which device holds which elements. Its zero value is Split(0).
type Layout struct {
	rule    rule
	axes    []int // that are split; none means axis 0
	devices []int // none means all
	sizes   []int
	grid    []int
	homes   Placement // of a listed layout
	// shape is that of the array from which Describe took the layout, and nil otherwise.
	shape []int
}

// On returns the layout of one block.
func On(device int) Layout { return Layout{rule: single, devices: []int{device}} }

// Split returns the layout that cuts those axes.
func Split(axes ...int) Layout { return Layout{axes: slices.Clone(axes)} }

// Replicated returns the layout in which every device holds everything.
func Replicated() Layout { return Layout{rule: replicated} }

// WithDevices returns l over those devices, in that order.
func (l Layout) WithDevices(devices []int) (Layout, error) {
	switch {
	case len(devices) == 0:
		return l, errors.New("no device is named")
	case l.rule == single && len(devices) > 1:
		return l, fmt.Errorf("%v is one block, and cannot lie on the devices %v; use Split or Replicated", l, devices)
	case l.rule == listed:
		return l, fmt.Errorf("%v names its devices itself", l)
	case l.rule == replicated && len(slices.Compact(slices.Sorted(slices.Values(devices)))) < len(devices):
		return l, fmt.Errorf("a device is repeated in %v", devices)
	}
	l.devices, l.shape = slices.Clone(devices), nil
	return l, nil
}

// WithSizes returns l with blocks of those lengths along its one split axis.
func (l Layout) WithSizes(sizes []int) (Layout, error) {
	switch {
	case l.rule != split || len(l.axes) > 1:
		return l, fmt.Errorf("sizes need a split of one axis, not %v", l)
	case len(sizes) == 0:
		return l, errors.New("no size is given")
	case slices.Min(sizes) < 0 || slices.Max(sizes) > MaxElements:
		return l, fmt.Errorf("sizes %v are not all between 0 and 2^58", sizes)
	}
	l.sizes, l.grid, l.shape = slices.Clone(sizes), nil, nil
	return l, nil
}

// WithGrid returns l with that many parts on each split axis.
func (l Layout) WithGrid(parts []int) (Layout, error) {
	switch {
	case l.rule != split:
		return l, fmt.Errorf("a grid needs a split, not %v", l)
	case len(parts) != len(l.splitAxes()):
		return l, fmt.Errorf("grid %v needs one number for each axis of %v", parts, l)
	case slices.Min(parts) < 1 || CheckShape(parts) != nil:
		return l, fmt.Errorf("grid %v needs at least one part on each axis, and no more than there are devices", parts)
	}
	l.grid, l.sizes, l.shape = slices.Clone(parts), nil, nil
	return l, nil
}

func (l Layout) splitAxes() []int {
	if len(l.axes) == 0 {
		return []int{0}
	}
	return l.axes
}

// CheckDevice refuses a number that is neither Host nor one of count devices.
func CheckDevice(device, count int) error {
	if device < Host || device >= count {
		return fmt.Errorf("there is no device %d: the devices are 0 to %d, and Host", device, count-1)
	}
	return nil
}

// Place returns the blocks of an array of that shape, on a machine of count devices.
func (l Layout) Place(shape []int, count int) (Placement, error) {
	devices := l.devices
	if devices == nil {
		devices = Counting(count)
	}
	for _, device := range devices {
		if err := CheckDevice(device, count); err != nil {
			return nil, err
		}
	}
	switch {
	case l.rule == listed && !slices.Equal(l.shape, shape):
		return nil, fmt.Errorf("the layout lists the blocks of shape %v, not of %v", l.shape, shape)
	case l.rule == listed:
		return l.homes, nil
	case l.rule == split && len(shape) == 0 && slices.Equal(l.splitAxes(), []int{0}):
		return Placement{{devices[0], Region{}}}, nil
	case l.rule == split:
		return l.split(shape, devices)
	}
	homes, all := make(Placement, len(devices)), Whole(shape)
	for i, device := range devices {
		homes[i] = Home{device, all}
	}
	return homes, nil
}

func (l Layout) split(shape, devices []int) (Placement, error) {
	axes, err := AxesOf(l.splitAxes(), shape)
	if err != nil {
		return nil, fmt.Errorf("%v: %w", l, err)
	}
	grid := l.grid
	if l.sizes != nil {
		grid = []int{len(l.sizes)}
	} else if grid == nil {
		grid = squarest(len(devices), len(axes))
	}
	if blocks := Size(grid); blocks > len(devices) || l.devices != nil && blocks < len(devices) {
		return nil, fmt.Errorf("%v has %d blocks for %d devices", l, blocks, len(devices))
	}
	if l.sizes == nil {
		return splitGrid(shape, axes, grid, devices), nil
	}
	total := 0
	for _, size := range l.sizes {
		total = min(total+size, 2*MaxElements)
	}
	if total != shape[axes[0]] {
		return nil, fmt.Errorf("sizes %v add up to %d, but axis %d has length %d", l.sizes, total, axes[0], shape[axes[0]])
	}
	return splitAxis(shape, axes[0], devices, l.sizes), nil
}

// SplitEvenly cuts one axis of a shape over some devices.
func SplitEvenly(shape []int, axis int, devices []int) Placement {
	return splitAxis(shape, axis, devices, evenSizes(shape[axis], len(devices)))
}

func splitAxis(shape []int, axis int, devices, sizes []int) Placement {
	homes, all, at := make(Placement, len(sizes)), Whole(shape), 0
	for i, size := range sizes {
		homes[i] = Home{devices[i], all.With(axis, Span(at, at+size))}
		at += size
	}
	return homes
}

// splitGrid deals the devices over the grid row by row, and numbers the blocks in index order.
func splitGrid(shape, axes, grid, devices []int) Placement {
	homes, strides := Placement{{0, Whole(shape)}}, RowMajor(grid)
	for _, axis := range slices.Sorted(slices.Values(axes)) {
		dimension := slices.Index(axes, axis)
		sizes := evenSizes(shape[axis], grid[dimension])
		finer := make(Placement, 0, len(homes)*len(sizes))
		for _, home := range homes {
			at := 0
			for part, size := range sizes {
				finer = append(finer, Home{home.Device + part*strides[dimension], home.Region.With(axis, Span(at, at+size))})
				at += size
			}
		}
		homes = finer
	}
	for i := range homes {
		homes[i].Device = devices[homes[i].Device]
	}
	return homes
}

// evenSizes cuts a length into parts that differ by at most one, the longer ones first.
func evenSizes(length, parts int) []int {
	sizes := slices.Repeat([]int{length / parts}, parts)
	for i := range length % parts {
		sizes[i]++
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
