package plan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/intmath"
)

// Host is the device number of main memory.
const Host = -1

// MaxBlocks bounds the blocks of an array, each of which has a buffer and an entry in the directory.
const MaxBlocks = 1 << 18

// rule is a kind of layout.
type rule uint8

const (
	split rule = iota
	pencil
	cyclic
	single
	replicated
	mapped // by NumPy indices, for any shape that they cover
	listed // the blocks of one shape, which no other rule describes
)

// Layout is a rule that says which device holds which elements. Its zero value is Split(0).
type Layout struct {
	rule    rule
	axes    []int // for each dimension of the grid, the axis that it splits or Unsplit; none means axis 0
	devices []int // none means all
	sizes   []int
	grid    []int
	run     int           // of a cyclic layout
	indices []mappedBlock // of a mapped layout
	homes   Placement     // of a listed layout
	order   []int         // of the axes in memory, slowest first; nil is row-major
	// shape is that of the array from which Describe took the layout, and nil otherwise.
	shape []int
}

// On returns the layout of one block.
func On(device int) Layout { return Layout{rule: single, devices: []int{device}} }

// Split returns the layout that cuts those axes, the longer parts first.
func Split(axes ...int) Layout { return Layout{axes: slices.Clone(axes)} }

// Pencil returns the layout that cuts those axes at N*p/P.
func Pencil(axes ...int) Layout { return Layout{rule: pencil, axes: slices.Clone(axes)} }

// Replicated returns the layout in which every device holds everything.
func Replicated() Layout { return Layout{rule: replicated} }

// isGrid reports whether the layout gives each of its devices one part of each of its axes.
func (l Layout) isGrid() bool { return l.rule == split || l.rule == pencil }

// WithDevices returns l over those devices, in that order.
func (l Layout) WithDevices(devices []int) (Layout, error) {
	switch {
	case len(devices) == 0:
		return l, errors.New("no device is named")
	case len(devices) > MaxBlocks:
		return l, fmt.Errorf("%d devices are more than the limit of %d blocks", len(devices), MaxBlocks)
	case l.rule == single && len(devices) > 1:
		return l, fmt.Errorf("%v is one block, and cannot lie on the devices %v; use Split or Replicated", l, devices)
	case l.rule == mapped || l.rule == listed:
		return l, errors.New("an index map names its devices itself")
	case l.rule == replicated && len(slices.Compact(slices.Sorted(slices.Values(devices)))) < len(devices):
		return l, fmt.Errorf("a device is repeated in %v", devices)
	}
	l.devices, l.shape = slices.Clone(devices), nil
	return l, nil
}

// WithSizes returns l with blocks of those lengths along its one split axis.
func (l Layout) WithSizes(sizes []int) (Layout, error) {
	switch {
	case !l.isGrid() || len(l.cutAxes()) != 1:
		return l, fmt.Errorf("sizes need a split of one axis, not %v", l)
	case len(sizes) == 0:
		return l, errors.New("no size is given")
	case slices.Min(sizes) < 0 || slices.Max(sizes) > MaxElements:
		return l, fmt.Errorf("sizes %v are not all between 0 and 2^58", sizes)
	}
	l.sizes, l.shape = slices.Clone(sizes), nil
	return l, l.checkGridFitsSizes()
}

// WithGrid returns l with that many parts in each dimension of its grid.
func (l Layout) WithGrid(parts []int) (Layout, error) {
	switch {
	case !l.isGrid() && l.rule != cyclic:
		return l, fmt.Errorf("a grid needs a split, not %v", l)
	case len(parts) != len(l.gridAxes()):
		return l, fmt.Errorf("grid %v needs one number for each axis of %v", parts, l)
	case slices.Min(parts) < 1 || CheckShape(parts) != nil:
		return l, fmt.Errorf("grid %v needs at least one part on each axis, and no more than there are devices", parts)
	}
	l.grid, l.shape = slices.Clone(parts), nil
	return l, l.checkGridFitsSizes()
}

func (l Layout) checkGridFitsSizes() error {
	if l.grid != nil && l.sizes != nil && l.grid[l.sizedDimension()] != len(l.sizes) {
		return fmt.Errorf("grid %v cuts the axis into %d parts, but sizes %v are %d", l.grid, l.grid[l.sizedDimension()], l.sizes, len(l.sizes))
	}
	return nil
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
	devices := l.devicesOf(count)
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
	case l.rule == mapped:
		return l.placeMapped(shape)
	case l.rule == cyclic:
		return l.placeCyclic(shape, count)
	case l.isGrid() && len(shape) == 0 && slices.Equal(l.gridAxes(), []int{0}):
		return Placement{{devices[0], Region{}}}, nil
	case l.isGrid():
		return l.placeGrid(shape, count)
	}
	homes, all := make(Placement, len(devices)), Whole(shape)
	for i, device := range devices {
		homes[i] = Home{device, all}
	}
	return homes, nil
}

func (l Layout) devicesOf(count int) []int {
	if l.devices == nil {
		return intmath.Counting(count)
	}
	return l.devices
}
