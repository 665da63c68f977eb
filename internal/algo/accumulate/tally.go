package accumulate

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// tally adds values where they lie.
type tally struct {
	op     *engine.Op
	shape  []int          // of the values: that of the sums, with the keys' axes in place of one
	homes  plan.Placement // of the values
	axis   int
	axes   int          // of the keys
	keys   *engine.Expr // Int64, over their own axes
	values *engine.Expr // of a dtype that device.Accumulate takes, or nil for ones
}

func (t tally) addend() kernel.DType {
	if t.values == nil {
		return kernel.Int64
	}
	return t.values.DType()
}

// into returns the sums as an array that lies as f says, and has the accumulator's dtype.
func (t tally) into(f engine.Form) (*engine.Array, error) {
	f.DType = kernel.Sum.Accumulator(t.addend())
	err := t.op.Ready(t.keys, t.shape[t.axis:t.axis+t.axes])
	if err == nil && t.values != nil {
		err = t.op.Ready(t.values, t.shape)
	}
	if err != nil {
		return nil, err
	}
	tables, inputs := t.tables(f)
	var sums *engine.Array
	err = t.op.Step(func(s *engine.Step) error {
		var places []engine.Place
		sums, places = s.Contributions(tables)
		s.Run(engine.Job{Shape: f.Shape, Value: engine.Constant(kernel.Sum.Neutral(f.DType)), Targets: places})
		for i, place := range places {
			for _, region := range inputs[i] {
				t.add(s, region, place)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	defer t.op.Free(sums)
	return t.op.Reshard(sums, f)
}

// tables returns the form of the devices' own sums, and the values that go into each. None counts twice.
func (t tally) tables(f engine.Form) (tables engine.Form, inputs []plan.Set) {
	tables = engine.Form{DType: f.DType, Shape: f.Shape}
	known := map[plan.HomeKey]int{}
	for i, set := range t.homes.Owned() {
		for _, region := range set {
			table := plan.Home{Device: t.homes[i].Device, Region: t.withKeys(region, plan.Region{plan.Span(0, f.Shape[t.axis])})}
			at, ok := known[table.Key()]
			if !ok {
				at, known[table.Key()] = len(inputs), len(inputs)
				tables.Homes, inputs = append(tables.Homes, table), append(inputs, nil)
			}
			inputs[at] = append(inputs[at], region)
		}
	}
	return tables, inputs
}

// withKeys returns a region of the values with other ranges in place of the keys' axes.
func (t tally) withKeys(region, keys plan.Region) plan.Region {
	return slices.Concat(region[:t.axis], keys, region[t.axis+t.axes:])
}

// add adds a region of the values into a table, in slabs, since keys and values may need scratch.
func (t tally) add(s *engine.Step, region plan.Region, table engine.Place) {
	keys, on := region[t.axis:t.axis+t.axes], table.Access.Device
	r := device.Accumulate{
		Rows: table.Extent[t.axis].Count, Outer: region[:t.axis].Size(), Inner: region[t.axis+t.axes:].Size(),
		Type: t.addend(), Sums: table.Access.Buffer,
	}
	limit := max(1, min(t.op.Sixteenth(plan.Placement{{Device: on}}), engine.MaxSlabBytes)/(kernel.Int64.Size()+r.Outer*r.Inner*r.Type.Size()))
	for _, slab := range keys.Slabs(0, keys.Size(), limit) {
		s.Phase(func() {
			at := s.RowMajor(t.keys, t.shape[t.axis:t.axis+t.axes], slab, on, exchange.Overhead)
			r.N, r.Keys, r.KeysOffset = slab.Size(), at.Buffer, at.Offset
			if t.values != nil {
				at = s.RowMajor(t.values, t.shape, t.withKeys(region, slab), on, exchange.Elements)
				r.Values, r.ValuesOffset = at.Buffer, at.Offset
			}
			s.Call(on, r)
		})
	}
}
