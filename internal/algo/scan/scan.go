package scan

import (
	"cmp"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Flat is Along for all of a's elements, in row-major order.
func Flat(op *engine.Op, a *engine.Array, how kernel.Reduction) (*engine.Array, error) {
	if a.NDim() == 1 {
		return Along(op, a, how, 0)
	}
	flat, err := op.Reshape(a, []int{a.Size()})
	if err != nil {
		return nil, err
	}
	defer op.Free(flat)
	return Along(op, flat, how, 0)
}

// Along returns the running sums or products along an axis, laid out as a is. Integers and bools widen to 64 bits.
func Along(op *engine.Op, a *engine.Array, how kernel.Reduction, axis int) (*engine.Array, error) {
	f := a.Form()
	axis, err := plan.AxisOf(axis, f.Shape)
	if err != nil {
		return nil, err
	}
	if f.DType.Kind() < kernel.KindFloat {
		f.DType = how.Accumulator(f.DType)
	}
	c := chain{op: op, how: how, form: f, axis: axis, value: engine.Read(a).Cast(f.DType)}
	if err := op.Ready(c.value, f.Shape); err != nil {
		return nil, err
	}
	c.form.Homes = linkable(f, axis)
	var result *engine.Array
	err = op.Step(func(s *engine.Step) error {
		result = c.run(s)
		return nil
	})
	if err != nil || c.form.Homes.Equal(f.Homes) {
		return result, err
	}
	defer op.Free(result)
	return op.Reshard(result, f)
}

// linkable returns blocks that are runs along the axis, and equal or disjoint. They are f's own if those will do.
func linkable(f engine.Form, axis int) plan.Placement {
	var owned plan.Placement
	regular, first := true, map[string]int{}
	for i, set := range f.Homes.Owned() {
		home := f.Homes[i]
		if on, replica := first[home.Region.Key()]; replica {
			// Host may add in another order than the other devices.
			regular = regular && ((on == device.Host) == (home.Device == device.Host) || f.DType.IsInteger())
		} else {
			first[home.Region.Key()], regular = home.Device, regular && set.Size() == home.Region.Size()
		}
		for _, region := range set {
			if region[axis].Step > 1 && region[axis].Count > 1 {
				return plan.SplitEvenly(f.Shape, axis, f.Homes.Devices())
			}
			owned = append(owned, plan.Home{Device: home.Device, Region: region})
		}
	}
	if regular || len(owned) == 0 {
		return f.Homes
	}
	return owned
}

// chain scans the blocks of a form that is linkable.
type chain struct {
	op    *engine.Op
	how   kernel.Reduction
	form  engine.Form
	axis  int
	value *engine.Expr
}

// link is one block. Its carry and its total have the one index 0 on the axis.
type link struct {
	in, out      engine.Place
	carry, total engine.Place // of all before it, and of that with the block itself
	along        plan.Range
}

// run adds the scan of all blocks to a step, and returns the result.
func (c chain) run(s *engine.Step) *engine.Array {
	result, homes := s.NewArray(c.form)
	stages := c.stages(s, homes)
	// Usually each block's total is found first, so that all blocks can then be scanned at once. Or else they take turns, and
	// each hands on its last value: where they are many, and for products, since a block's own may overflow where the running one does not.
	inTurn := c.how == kernel.Prod || len(stages) > c.op.NumDevices()+1
	ends := map[int][]*link{}
	for _, stage := range stages {
		for _, l := range stage {
			c.begin(s, l, inTurn)
			ends[l.along.Last()+1] = append(ends[l.along.Last()+1], l)
		}
	}
	for _, stage := range stages {
		s.Move(carries(stage, ends[stage[0].along.Start]), c.wide(), c.op.Purpose(exchange.Elements))
		for _, l := range stage {
			if inTurn {
				c.scan(s, l)
			} else if l.carry.Extent != nil && l.total.Extent != nil {
				s.Store(l.total, engine.Apply(c.how.Op(), engine.Load(c.wide(), l.carry), engine.Load(c.wide(), l.total)))
			}
		}
	}
	if !inTurn {
		for _, l := range slices.Concat(stages...) {
			c.scan(s, l)
		}
	}
	return result
}

func (c chain) wide() kernel.DType { return c.how.Accumulator(c.form.DType) }

// stages groups the blocks by where they start along the axis. Values that do not lie as the
// routine needs them are computed into the result, and scanned there.
func (c chain) stages(s *engine.Step, homes []engine.Place) (stages [][]*link) {
	homes = slices.DeleteFunc(homes, func(p engine.Place) bool { return p.Extent.Empty() })
	slices.SortStableFunc(homes, func(p, q engine.Place) int { return cmp.Compare(p.Extent[c.axis].Start, q.Extent[c.axis].Start) })
	job := engine.Job{Shape: c.form.Shape, Value: c.value, Why: c.op.Purpose(exchange.Elements)}
	for i, home := range homes {
		in, ok := engine.Resident(c.value, home.Extent, home.Access.Device, home.Access.Strides)
		if !ok {
			in, job.Targets = home, append(job.Targets, home)
		}
		along := home.Extent[c.axis]
		if i == 0 || homes[i-1].Extent[c.axis].Start != along.Start {
			stages = append(stages, nil)
		}
		stages[len(stages)-1] = append(stages[len(stages)-1], &link{in: in, out: home, along: along})
	}
	s.Run(job)
	return stages
}

// begin gives a link the carry and the total that it needs.
func (c chain) begin(s *engine.Step, l *link, inTurn bool) {
	section := func() engine.Place {
		p := s.Temporary(l.out.Access.Device, c.wide().Size(), l.out.Extent.With(c.axis, plan.Span(0, 1)))
		p.Access.Strides = plan.Strides(p.Extent.Shape(), c.form.Order)
		return p
	}
	first, last := l.along.Start == 0, l.along.Last()+1 == c.form.Shape[c.axis]
	if !first || inTurn && !last {
		l.carry = section()
	}
	switch {
	case last:
	case inTurn:
		l.total = l.carry
		if first {
			s.Store(l.carry, engine.Constant(c.how.Neutral(c.wide())))
		}
	default:
		l.total = section()
		s.Total(c.how, c.form.DType, l.in, c.axis, l.total)
	}
}

// carries returns the copies that give links the totals of those that end where they start.
func carries(stage, before []*link) (pieces []exchange.Piece) {
	var sections plan.Finder
	var replicas [][]engine.Place
	known := map[string]int{}
	for _, l := range before {
		key := l.total.Extent.Key()
		if _, ok := known[key]; !ok {
			known[key], replicas = len(replicas), append(replicas, nil)
			sections.Add(l.total.Extent)
		}
		replicas[known[key]] = append(replicas[known[key]], l.total)
	}
	for n := 0; n < len(stage) && len(before) > 0; n++ {
		carry := stage[n].carry
		for i := range sections.Overlapping(carry.Extent) {
			near := slices.IndexFunc(replicas[i], func(p engine.Place) bool { return p.Access.Device == carry.Access.Device })
			total := replicas[i][max(near, 0)]
			common, _ := total.Extent.Intersect(carry.Extent)
			pieces = append(pieces, engine.Piece(carry, total.Part(common)))
		}
	}
	return pieces
}

func (c chain) scan(s *engine.Step, l *link) {
	inner := l.out.Access.Strides[c.axis]
	s.Call(l.out.Access.Device, device.Scan{
		How: c.how, Type: c.form.DType, Outer: l.out.Extent.Size() / (l.along.Count * inner), Length: l.along.Count, Inner: inner,
		In: l.in.Access.Buffer, InOffset: l.in.Access.Offset, Out: l.out.Access.Buffer, Carry: l.carry.Access.Buffer,
	})
}
