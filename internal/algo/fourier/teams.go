package fourier

import (
	"cmp"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// team is the devices that share some whole lines along an axis.
type team struct {
	region  plan.Region
	devices []int
}

// teams have each line once.
type teams []team

// teamsOf returns the teams along an axis. Blocks that do not line up make one team of all their devices.
func teamsOf(f engine.Form, axis int) (all teams) {
	homes, known, covered := f.Homes.Filled(), map[string]int{}, 0
	for _, home := range homes {
		region := home.Region.With(axis, plan.Span(0, f.Shape[axis]))
		i, ok := known[region.Key()]
		if !ok {
			i, known[region.Key()] = len(all), len(all)
			all, covered = append(all, team{region: region}), covered+region.Size()
		}
		if !slices.Contains(all[i].devices, home.Device) {
			all[i].devices = append(all[i].devices, home.Device)
		}
	}
	if covered > plan.Size(f.Shape) {
		return teams{{plan.Whole(f.Shape), homes.Devices()}}
	}
	return all
}

// fewLines reports whether some team has more devices than lines.
func (ts teams) fewLines(axis int) bool {
	return slices.ContainsFunc(ts, func(t team) bool { return t.region.Size()/t.region[axis].Count < len(t.devices) })
}

// widest returns the most devices that a team has.
func (ts teams) widest() (most int) {
	for _, t := range ts {
		most = max(most, len(t.devices))
	}
	return most
}

// split returns blocks in which each team has cut the axis, at a new length, evenly.
func (ts teams) split(axis, length int) (homes plan.Placement) {
	for _, t := range ts {
		homes = append(homes, team{t.region.With(axis, plan.Span(0, length)), t.devices}.cut(axis)...)
	}
	return homes.Sorted()
}

// cut gives each device a part of an axis.
func (t team) cut(axis int) plan.Placement {
	along := t.region[axis]
	homes := plan.SplitEvenly([]int{along.Count}, 0, t.devices).Filled()
	for i, home := range homes {
		homes[i].Region = t.region.With(axis, plan.Strided(along.At(home.Region[0].Start), along.Step, home.Region[0].Count))
	}
	return homes
}

// pencils returns blocks in which each team has dealt out its lines whole. It avoids cutting the axes
// that are transformed later, and keeps a grid a grid.
func (ts teams) pencils(shape []int, axis int, later []int) (homes plan.Placement) {
	for _, t := range ts {
		homes = append(homes, t.deal(shape, axis, later)...)
	}
	return homes.Sorted()
}

// deal gives the team's devices whole lines along an axis, by cutting another. It prefers one that is whole and is not transformed
// later, then one that is cut already, then one that is transformed later, and last one that is shorter than the team is large.
func (t team) deal(shape []int, axis int, later []int) (homes plan.Placement) {
	others := slices.DeleteFunc(intmath.Counting(len(shape)), func(other int) bool { return other == axis || t.region[other].Count == 1 })
	if len(others) == 0 || len(t.devices) == 1 {
		return plan.Placement{{Device: t.devices[0], Region: t.region}}
	}
	cost := func(other int) int {
		whole := t.region[other].Count == shape[other]
		switch waits := slices.Contains(later, other); {
		case t.region[other].Count < len(t.devices):
			return 3
		case whole && waits:
			return 2
		case !whole:
			return 1
		}
		return 0
	}
	parts := t.cut(slices.MinFunc(others, func(a, b int) int {
		return cmp.Or(cmp.Compare(cost(a), cost(b)), cmp.Compare(t.region[b].Count, t.region[a].Count))
	}))
	// An axis that is too short for all the devices leaves several to each part.
	for i, part := range parts {
		devices := t.devices[len(t.devices)*i/len(parts) : len(t.devices)*(i+1)/len(parts)]
		homes = append(homes, team{part.Region, devices}.deal(shape, axis, later)...)
	}
	return homes
}
