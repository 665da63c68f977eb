package collect

import (
	"errors"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
)

var errTwins = errors.New("the contributions differ across the lines of Along too; combine them first, by WithMode(Replica)")

// Whole carries out a call whose ranks are the blocks of a, or those of each line of its grid if along names a
// dimension. It returns into, or a new array if that is nil.
func Whole(op *engine.Op, c Call, a *engine.Array, along *int, into *engine.Array) (*engine.Array, error) {
	partial := op.Mode(a) != engine.Replica
	if a.NDim() == 0 && len(a.Form().Homes) > 1 && (c.Kind == Scan || c.Kind == Shift && partial) {
		a = a.Spread([]int{1}, 1) // the results need an axis to lie along
	}
	l, err := linesOf(op, a, along)
	if err != nil {
		return nil, err
	}
	c.axis = l.axis()
	w := whole{Call: c, lines: l, partial: partial}
	if err := w.arrange(op); err != nil {
		return nil, err
	}
	r := l.resultOf(op, w.outputs)
	r.into = into
	if err := r.check(); err != nil {
		return nil, err
	}
	if w.partial && (w.takesAll() || l.twins()) {
		if err := op.Settle(a); err != nil {
			return nil, err
		}
	}
	direct := c.Algorithm == Direct || c.Algorithm == Fastest && !c.suitsNCCL(op, w.groups, a.DType())
	if w.takesAll() && along == nil && direct && (into == nil || !into.Footprint().Overlaps(a.Footprint())) {
		return c.deliver(op, a, r)
	}
	return w.run(op, a, r)
}

// whole is a call on the blocks of an array.
type whole struct {
	Call
	lines   lines
	partial bool
	groups  []Group
	inputs  []int          // for each input of the groups, its block
	outputs plan.Placement // for each output of the groups, its home in the result
}

// takesAll reports whether the call moves the array's elements, rather than the ranks' buffers.
func (c Call) takesAll() bool { return c.Kind == AllGather || c.Kind == Gather || c.Kind == Scatter }

// arrange works out the groups, and where their outputs lie.
func (w *whole) arrange(op *engine.Op) error {
	ranks := len(w.lines.blocks[0])
	if err := w.checkRoot(ranks); err != nil {
		return err
	}
	if w.Kind != Gather && w.Kind != Scatter {
		if err := checkRanks(ranks); err != nil {
			return err
		}
	}
	switch {
	case w.Kind == Scatter && w.lines.grid == nil:
		return w.addDevices(op.NumDevices())
	case w.partial && !w.takesAll() && w.lines.repeats() && w.lines.twins():
		return errTwins
	}
	add := w.addBuffers
	if w.takesAll() {
		add = w.addElements
	}
	for _, line := range w.lines.blocks {
		if err := add(line); err != nil {
			return err
		}
	}
	return nil
}

// addDevices adds the group of a Scatter, whose ranks are all devices, and Host after them if it has a block.
func (w *whole) addDevices(count int) (err error) {
	if w.outputs, err = plan.Split().Place(w.lines.Shape, count); err != nil {
		return err
	}
	g := Group{Devices: intmath.Counting(count)}
	for _, home := range w.lines.Homes {
		rank := home.Device
		if rank == device.Host {
			rank, g.Devices = count, append(g.Devices[:count], device.Host)
		}
		g.Inputs = append(g.Inputs, Block{rank, home.Region})
	}
	for _, home := range w.outputs {
		g.Outputs = append(g.Outputs, Block{home.Device, home.Region})
	}
	w.groups, w.inputs = []Group{g}, w.lines.blocks[0]
	return nil
}

// addElements adds the group of a line whose elements go elsewhere, and keep their indices.
func (w *whole) addElements(line []int) error {
	g, span := Group{}, w.lines.span(line)
	for rank, block := range line {
		home := w.lines.Homes[block]
		g.Devices, g.Inputs = append(g.Devices, home.Device), append(g.Inputs, Block{rank, home.Region})
	}
	switch {
	case w.Kind == AllGather:
		g.Outputs = onEach(len(line), span)
	case w.Kind == Gather:
		g.Outputs = []Block{{w.Root, span}}
	case len(span) == 0:
		return checkHasAxis(w.lines.Shape)
	default:
		g.Outputs = splitOver(len(line), span, w.axis)
	}
	w.add(g, line, g.Outputs)
	return nil
}

// addBuffers adds the group of a line whose blocks are buffers.
func (w *whole) addBuffers(line []int) error {
	devices, shapes := make([]int, len(line)), make([][]int, len(line))
	for rank, block := range line {
		devices[rank], shapes[rank] = w.lines.Homes[block].Device, w.lines.Homes[block].Region.Shape()
	}
	g, err := w.Group(devices, shapes)
	if err != nil {
		return err
	}
	frame, homes := w.lines.frame(line[w.Root]), slices.Clone(g.Outputs)
	switch {
	case w.Kind == ReduceScatter:
		homes = splitOver(len(line), frame, w.axis)
	case w.Kind == AllReduce || w.Kind == Reduce || w.Kind == Broadcast:
		for i := range homes {
			homes[i].Region = frame
		}
	case w.keepsLayout(shapes[0]):
		for rank, block := range line {
			homes[rank].Region = w.lines.Homes[block].Region
		}
	default:
		at := len(line) * frame[w.axis].Start
		for rank, out := range g.Outputs {
			homes[rank].Region = frame.With(w.axis, plan.Span(at, at+out.Region[w.axis].Count))
			at += out.Region[w.axis].Count
		}
	}
	w.add(g, line, homes)
	return nil
}

// keepsLayout reports whether each block of that shape can take its rank's result. Blocks that overlap cannot
// take values that differ.
func (w *whole) keepsLayout(shape []int) bool {
	switch {
	case w.Kind == AllToAll && shape[w.axis]%len(w.lines.blocks[0]) != 0:
		return false
	case w.Kind == Shift && !w.partial && (w.lines.repeats() || !w.lines.Homes.IsSplit(w.lines.Shape)):
		return true
	}
	return !w.lines.overlap()
}

func (w *whole) add(g Group, line []int, homes []Block) {
	w.groups = append(w.groups, g)
	for _, in := range g.Inputs {
		w.inputs = append(w.inputs, line[in.Rank])
	}
	for _, home := range homes {
		w.outputs = append(w.outputs, plan.Home{Device: g.Devices[home.Rank], Region: home.Region})
	}
}

// run carries the call out by a schedule, with the blocks of a as its sources.
func (w *whole) run(op *engine.Op, a *engine.Array, r result) (*engine.Array, error) {
	if err := checkRanks(len(w.lines.blocks[0])); err != nil {
		return nil, err
	}
	j := job{Call: w.Call, groups: w.groups, results: []result{r}}
	for _, block := range w.inputs {
		source, err := op.Block(a, block)
		if err != nil {
			return nil, err
		}
		j.sources = append(j.sources, source)
	}
	arrays, err := j.run(op)
	if err != nil {
		return nil, err
	}
	return arrays[0], nil
}

// deliver is the direct schedule of a call that takes all of an array. It asks the directory instead of the ranks,
// so each element comes from the nearest valid copy, and the blocks may be as many as an array can have.
func (c Call) deliver(op *engine.Op, a *engine.Array, r result) (array *engine.Array, err error) {
	if err := op.Settle(a); err != nil {
		return nil, err
	}
	if err := r.settle(op); err != nil {
		return nil, err
	}
	err = op.Step(func(s *engine.Step) error {
		var places []engine.Place
		story := s.StoryFrom(a)
		array, places = r.open(s)
		var pieces []exchange.Piece
		for _, to := range places {
			if to.Extent.Empty() {
				continue
			}
			for _, from := range engine.Locate(a, to.Extent, to.Access.Device) {
				pieces = append(pieces, engine.Carry(story, a, to, from))
			}
		}
		s.Move(pieces, r.DType, exchange.Purpose{Reason: reason(c.Kind, Direct, 1, 1), Story: story})
		return nil
	})
	return array, err
}
