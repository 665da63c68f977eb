package plan

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/intmath"
)

// usualBlocks is as many as a list of blocks has room for at first.
const usualBlocks = 8

// Home is one block: its elements, and the device on which they belong.
type Home struct {
	Device int
	Region Region
}

// Placement is an array's blocks, one or more. They cover the array, and may be empty or overlap.
type Placement []Home

// Equal reports whether the placements have the same blocks in the same order.
func (p Placement) Equal(q Placement) bool { return slices.EqualFunc(p, q, Home.equal) }

func (h Home) equal(g Home) bool { return h.Device == g.Device && slices.Equal(h.Region, g.Region) }

// HomeKey stands for a home in a map.
type HomeKey struct {
	device int
	region string
}

// Key returns what only equal homes share.
func (h Home) Key() HomeKey { return HomeKey{h.Device, h.Region.Key()} }

// Devices lists the devices that have a block, each once, in the order of the blocks.
func (p Placement) Devices() []int {
	var devices []int
	for _, home := range p {
		if !slices.Contains(devices, home.Device) {
			devices = append(devices, home.Device)
		}
	}
	return devices
}

// Filled returns the blocks that have elements.
func (p Placement) Filled() Placement {
	return slices.DeleteFunc(slices.Clone(p), func(h Home) bool { return h.Region.Empty() })
}

// Splits reports whether some block lacks a part of an axis of that length.
func (p Placement) Splits(axis, length int) bool {
	return slices.ContainsFunc(p, func(home Home) bool { return home.Region[axis].Count != length })
}

// IsSplit reports whether some block lacks a part of the array.
func (p Placement) IsSplit(shape []int) bool {
	for axis, length := range shape {
		if p.Splits(axis, length) {
			return true
		}
	}
	return false
}

// Owned returns the part of each block that no earlier block has, so that nothing counts twice.
func (p Placement) Owned() []Set {
	owned := make([]Set, len(p))
	var earlier Finder
	for i, home := range p {
		if owned[i] = earlier.Outside(home.Region); len(owned[i]) > 0 {
			earlier.Add(home.Region)
		}
	}
	return owned
}

// Seen returns the parts of the blocks of a base that a view covers, in the view's indices and
// in their order, and the block that each comes from. Only a view of the whole base keeps empty blocks.
func (p Placement) Seen(v View, base []int) (seen Placement, from []int) {
	if v.IsIdentity(base) {
		return p, intmath.Counting(len(p))
	}
	all, whole := v.Whole(), v.ShowsAll(base)
	for i, home := range p {
		region, ok := v.Preimage(home.Region, all)
		if !ok && whole {
			region = v.pullBack(home.Region, all)
			ok = region.Empty()
		}
		if ok {
			if seen == nil {
				room := min(len(p)-i, usualBlocks)
				seen, from = make(Placement, 0, room), make([]int, 0, room)
			}
			seen, from = append(seen, Home{home.Device, region}), append(from, i)
		}
	}
	if len(from) == 0 {
		return Placement{{p[0].Device, all}}, []int{0}
	}
	if slices.IsSortedFunc(seen, func(a, b Home) int { return CompareStarts(a.Region, b.Region) }) {
		return slices.Clip(seen), from
	}
	order := intmath.Counting(len(from))
	slices.SortStableFunc(order, func(i, j int) int { return CompareStarts(seen[i].Region, seen[j].Region) })
	sorted := make(Placement, len(order))
	for n, i := range order {
		sorted[n], order[n] = seen[i], from[i]
	}
	return sorted, order
}

// Finder returns the finder of the blocks' regions.
func (p Placement) Finder() *Finder {
	f := &Finder{}
	for _, home := range p {
		f.Add(home.Region)
	}
	return f
}

// Sorted returns the blocks in index order.
func (p Placement) Sorted() Placement {
	return slices.SortedStableFunc(slices.Values(p), func(a, b Home) int { return CompareStarts(a.Region, b.Region) })
}
