package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
)

// maxStrided bounds the strided blocks of an index map. They may all interleave, and then each has to be
// compared with each.
const maxStrided = 1 << 12

// mappedBlock is one block of an index map, before a shape is known.
type mappedBlock struct {
	device int
	text   string
	items  []Item
}

// IndexMap returns the layout that gives each device the blocks that some NumPy indices name.
func IndexMap(blocks map[int][]string) (Layout, error) {
	l := Layout{rule: mapped}
	for _, device := range slices.Sorted(maps.Keys(blocks)) {
		if len(l.indices)+len(blocks[device]) > MaxBlocks {
			return Layout{}, fmt.Errorf("the index map has more than the limit of %d blocks", MaxBlocks)
		}
		l.devices = append(l.devices, device)
		for _, text := range blocks[device] {
			items, err := ParseIndex(text)
			if err != nil {
				return Layout{}, fmt.Errorf("device %d: %w", device, err)
			}
			if slices.ContainsFunc(items, func(item Item) bool { return item.Kind == NewAxis }) {
				return Layout{}, fmt.Errorf("device %d: index %.80q adds an axis, but a block has the array's axes", device, text)
			}
			l.indices = append(l.indices, mappedBlock{device, text, items})
		}
	}
	if len(l.indices) == 0 {
		return Layout{}, errors.New("the index map is empty: it needs at least one block")
	}
	return l, nil
}

// placeMapped gives each block the elements that its index selects. So an integer keeps its axis,
// and the direction of a step does not matter.
func (l Layout) placeMapped(shape []int) (Placement, error) {
	homes, all, strided := make(Placement, len(l.indices)), Identity(shape), 0
	for i, block := range l.indices {
		v, err := all.Index(block.items)
		if err != nil {
			return nil, fmt.Errorf("the index map's block %.80q on device %d: %w", block.text, block.device, err)
		}
		homes[i] = Home{block.device, v.Shown()}
		if slices.ContainsFunc(homes[i].Region, func(along Range) bool { return along.Step > 1 }) {
			strided++
		}
	}
	if strided > maxStrided {
		return nil, fmt.Errorf("the index map has %d strided blocks, more than the limit of %d", strided, maxStrided)
	}
	if element, missed := homes.firstMissed(shape); missed {
		return nil, fmt.Errorf("the index map misses element [%s] of shape %v", joinInts(element, ", "), shape)
	}
	return homes, nil
}

// firstMissed returns the first element of a shape, in row-major order, that no block has.
func (p Placement) firstMissed(shape []int) (element []int, missed bool) {
	covered := slices.Concat(p.Owned()...)
	lacks := func(r Region) bool { return covered.Intersect(r).Size() < r.Size() }
	within := Whole(shape)
	if covered.Size() == within.Size() {
		return nil, false
	}
	for axis, length := range shape {
		first := sort.Search(length, func(i int) bool { return lacks(within.With(axis, Span(0, i+1))) })
		element, within = append(element, first), within.With(axis, Span(first, first+1))
	}
	return element, true
}
