package plan

import (
	"cmp"
	"slices"

	"github.com/xrepl-go/xrepl/internal/intmath"
)

// Describe returns the simplest layout that gives an array its blocks on a machine of count devices,
// in row-major order. It prefers hint, since several rules can give the same blocks.
func Describe(o Operand, count int, hint Layout) Layout {
	if axes, err := hint.axesIn(o.Shape); err == nil && hint.axes != nil {
		hint.axes = axes
	}
	hint.order = nil
	if hint.rule != listed {
		if l, ok := hint.simplest(o, count); ok {
			return l
		}
	}
	for _, guess := range o.candidates(hint) {
		if l, ok := guess.simplest(o, count); ok {
			return l
		}
	}
	return Layout{rule: listed, homes: o.Homes, shape: append([]int{}, o.Shape...)}
}

// simplest returns l, without its devices if they go without saying, and whether it gives o's blocks.
func (l Layout) simplest(o Operand, count int) (Layout, bool) {
	if len(o.Shape) == 0 && l.isGrid() && len(l.cutAxes()) > 0 || !l.gives(o, count) {
		return l, false
	}
	bare := l
	bare.devices = nil
	if l.devices != nil && l.rule != single && l.rule != mapped && bare.gives(o, count) {
		l = bare
	}
	l.shape = append([]int{}, o.Shape...)
	return l, true
}

func (l Layout) gives(o Operand, count int) bool {
	homes, err := l.Place(o.Shape, count)
	return err == nil && homes.Equal(o.Homes)
}

// candidates guesses layouts from the blocks. One with the rule of hint comes first, and then the simplest.
func (o Operand) candidates(hint Layout) []Layout {
	g, ok := o.guessGrid()
	switch {
	case !ok:
		return nil
	case len(o.Homes) == 1:
		return []Layout{On(o.Homes[0].Device)}
	case len(g.cutAxes()) == 0 && len(o.Homes.Devices()) == len(o.Homes):
		return []Layout{{rule: replicated, devices: g.devices}}
	}
	if len(o.Homes) > max(maxNamed, len(o.Homes.Devices())) && len(g.cutAxes()) == 1 {
		return []Layout{o.guessCyclic(g.cutAxes()[0])} // a list of so many sizes and devices would say nothing
	}
	pencils := g
	pencils.rule = pencil
	if hint.rule != pencil && len(g.axes) == 1 {
		pencils.rule = split // sizes say more about one axis than the name does
	}
	guesses := []Layout{g, pencils}
	if len(g.cutAxes()) == 1 {
		guesses = append(guesses, o.guessCyclic(g.cutAxes()[0]), o.withSizes(g))
		if len(o.Homes) == len(o.Homes.Devices()) && len(o.Homes) <= maxNamed { // nothing is dealt round twice
			slices.Reverse(guesses[2:])
		}
	}
	if first := slices.IndexFunc(guesses, func(l Layout) bool { return l.rule == hint.rule && l.run == hint.run }); first > 0 {
		guesses[0], guesses[first] = guesses[first], guesses[0]
	}
	return guesses
}

// guessGrid returns the split whose grid the blocks would fill, if their number allows one.
func (o Operand) guessGrid() (Layout, bool) {
	var axes, parts []int
	for axis, length := range o.Shape {
		if o.Homes.Splits(axis, length) {
			cuts := map[Range]bool{}
			for _, home := range o.Homes {
				cuts[home.Region[axis]] = true
			}
			axes, parts = append(axes, axis), append(parts, len(cuts))
		}
	}
	blocks := len(o.Homes)
	if len(axes) == 1 && (blocks%parts[0] != 0 || !slices.Equal(o.Homes[0].Region, o.Homes[1%blocks].Region) || o.Homes[0].Region.Empty()) {
		parts[0] = blocks // empty blocks look alike, but are no replicas
	}
	if CheckShape(parts) == nil && blocks > Size(parts) && blocks%Size(parts) == 0 || len(axes) == 0 {
		axes, parts = append(axes, Unsplit), append(parts, blocks/Size(parts))
	}
	if CheckShape(parts) != nil || Size(parts) != blocks {
		return Layout{}, false
	}
	return o.Homes.arranged(axes, parts), true
}

// arranged returns the split of blocks that fill a grid in index order. Its slowest dimension is
// the one along which the device numbers lie farthest apart.
func (p Placement) arranged(axes, parts []int) Layout {
	strides, dimensions := RowMajor(parts), intmath.Counting(len(parts))
	apart := func(d int) int {
		distance := p[strides[d]%len(p)].Device - p[0].Device
		return max(distance, -distance)
	}
	slices.SortStableFunc(dimensions, func(d, e int) int { return cmp.Compare(apart(e), apart(d)) })
	l := Layout{devices: make([]int, len(p))}
	for _, d := range dimensions {
		l.axes, l.grid = append(l.axes, axes[d]), append(l.grid, parts[d])
	}
	for block, point := range coordinates(l.grid, l.axes) {
		l.devices[rankOf(point, l.grid)] = p[block].Device
	}
	if len(l.axes) == 1 {
		l.grid = nil
	}
	return l
}

// withSizes returns a grid that splits one axis, with the lengths of o's blocks.
func (o Operand) withSizes(g Layout) Layout {
	axis, parts := g.cutAxes()[0], g.parts(len(o.Homes))[g.sizedDimension()]
	for i := 0; i < len(o.Homes); i += len(o.Homes) / parts {
		g.sizes = append(g.sizes, o.Homes[i].Region[axis].Count)
	}
	return g
}

// guessCyclic returns the cyclic layout that begins as the blocks do.
func (o Operand) guessCyclic(axis int) Layout {
	first := o.Homes[0].Region[axis]
	l := Layout{rule: cyclic, axes: []int{axis}, run: max(first.Count, 1), devices: o.Homes.Devices()}
	if first.Step > 1 {
		l.run, l.devices = 1, nil
		for _, home := range o.Homes {
			l.devices = append(l.devices, home.Device)
		}
	}
	return l
}
