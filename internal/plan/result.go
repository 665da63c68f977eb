package plan

import "slices"

// Operand is where an operand lies.
type Operand struct {
	Shape []int
	Homes Placement
}

// Elementwise says where an elementwise result of that shape lies, and which operand decided it.
func Elementwise(shape []int, operands []Operand) (Placement, int) {
	best, bestRank := 0, -1
	for i, operand := range operands {
		if rank := operand.claim(shape); rank > bestRank {
			best, bestRank = i, rank
		}
	}
	o := operands[best]
	if slices.Equal(o.Shape, shape) {
		return o.Homes, best
	}
	homes, _ := o.Homes.Seen(Identity(o.Shape).BroadcastTo(shape), o.Shape)
	return homes, best
}

// claim ranks an operand's right to decide where an elementwise result lies. The highest wins.
func (o Operand) claim(shape []int) int {
	const replicated, onOneDevice, stretched, actual = 0, 1, 2, 3
	if len(o.Homes) == 1 {
		return onOneDevice
	}
	if !o.Homes.IsSplit(o.Shape) {
		return replicated
	}
	if slices.Equal(o.Shape, shape) {
		return actual
	}
	// Beside empty blocks, one that holds everything would gather the whole result if it were stretched.
	if len(o.Homes.Filled()) == 1 {
		return onOneDevice
	}
	return stretched
}

// Project returns a region of a result whose axis i is axis from[i] of r, or whole where that is NoAxis.
func (r Region) Project(from, shape []int) Region {
	projected := Whole(shape)
	for i, axis := range from {
		if axis != NoAxis {
			projected[i] = r[axis]
		}
	}
	return projected
}

// Carried says where a result lies whose axis i is the operand's axis from[i], or new where that is
// NoAxis. An axis that survives keeps its split; if none does, axis fallback is split over the devices.
func (o Operand) Carried(from, shape []int, fallback int) Placement {
	split := o.Homes.IsSplit(o.Shape)
	survives := slices.ContainsFunc(from, func(axis int) bool {
		return axis != NoAxis && o.Homes.Splits(axis, o.Shape[axis])
	})
	if devices := o.Homes.Devices(); split && !survives {
		if len(shape) == 0 {
			return Placement{{devices[0], Region{}}}
		}
		return SplitEvenly(shape, fallback, devices)
	}
	// Of the blocks that differ only on axes that are gone, the first stands for all. Its replicas stay.
	var homes Placement
	firsts := map[string]Region{}
	for _, home := range o.Homes {
		projected := home.Region.Project(from, shape)
		first, ok := firsts[projected.Key()]
		if !ok {
			first, firsts[projected.Key()] = home.Region, home.Region
		}
		if projected.Empty() || slices.Equal(first, home.Region) {
			homes = append(homes, Home{home.Device, projected})
		}
	}
	return homes
}

// Reduction is the plan of a reduction: each block of the result reduces some regions of the operand.
type Reduction struct {
	Homes   Placement
	Inputs  []Set // for each home, on its device
	Partial bool  // the homes hold contributions, in which no element counts twice
}

// Reduced plans a reduction to a result whose axis i is the operand's axis from[i], or NoAxis.
func (o Operand) Reduced(from, shape []int) Reduction {
	var r Reduction
	for axis, length := range o.Shape {
		r.Partial = r.Partial || !slices.Contains(from, axis) && o.Homes.Splits(axis, length)
	}
	var owned []Set
	if r.Partial {
		owned = o.Homes.Owned()
	}
	known := map[HomeKey]int{}
	for i, block := range o.Homes {
		home := Home{block.Device, block.Region.Project(from, shape)}
		at, ok := known[home.Key()]
		if !ok {
			at, known[home.Key()] = len(r.Homes), len(r.Homes)
			r.Homes, r.Inputs = append(r.Homes, home), append(r.Inputs, nil)
		}
		if r.Partial {
			r.Inputs[at] = append(r.Inputs[at], owned[i]...)
		} else {
			r.Inputs[at] = SetOf(block.Region)
		}
	}
	return r
}

// SurvivingAxes says, for each axis of to, which axis of from it is in a reshape, or NoAxis.
func SurvivingAxes(from, to []int) []int {
	axes := slices.Repeat([]int{NoAxis}, len(to))
	if Size(from) == 0 {
		return axes
	}
	fromStrides := RowMajor(from)
	for i, stride := range RowMajor(to) {
		for axis := range from {
			if from[axis] == to[i] && fromStrides[axis] == stride && to[i] > 1 {
				axes[i] = axis
			}
		}
	}
	return axes
}
