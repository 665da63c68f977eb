package collect

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// job ties the buffers of a collective to arrays.
type job struct {
	Call
	groups  []Group
	sources []*engine.Array // one for each input, of one dtype
	results []result
}

// result is an array that some outputs are the blocks of.
type result struct {
	engine.Form
	outputs []int         // for each home, its number among the outputs of all groups
	into    *engine.Array // or nil for a new array
}

func (r result) check() error {
	if err := plan.CheckShape(r.Shape); err != nil || r.into == nil {
		return err
	}
	if err := r.into.Check(); err != nil {
		return fmt.Errorf("the destination: %w", err)
	}
	if shape := r.into.Shape(); !slices.Equal(shape, r.Shape) {
		return fmt.Errorf("the destination has shape %v, but the result has shape %v", shape, r.Shape)
	}
	if t := r.into.DType(); t != r.DType {
		return fmt.Errorf("the destination has dtype %v, but the result has dtype %v", t, r.DType)
	}
	return r.into.Writable()
}

func (r result) settle(op *engine.Op) error {
	if r.into == nil {
		return nil
	}
	return op.SettleTarget(r.into)
}

// open returns the array, and the places to write: those of a new array's homes, or those of into.
func (r result) open(s *engine.Step) (*engine.Array, []engine.Place) {
	if r.into == nil {
		return s.NewArray(r.Form)
	}
	return r.into, s.Overwrite(r.into)
}

// run returns the array of each result.
func (j job) run(op *engine.Op) ([]*engine.Array, error) {
	for _, r := range j.results {
		if err := r.check(); err != nil {
			return nil, err
		}
	}
	schedule, err := j.plan(op)
	if err != nil {
		return nil, err
	}
	if err := op.Settle(j.sources...); err != nil {
		return nil, err
	}
	if j.straight(op) {
		return j.carryOut(op, schedule, j.results)
	}
	return j.roundabout(op, schedule)
}

func (j job) plan(op *engine.Op) (Schedule, error) {
	c := j.Call
	if c.Algorithm = j.choose(j.circumstances(op)); j.suitsNCCL(op, j.groups, j.dtype()) {
		c.Algorithm = byNCCL
	}
	schedule, err := Plan(c, j.groups...)
	if err != nil && j.Algorithm == Fastest && c.Algorithm != Tree { // among hundreds of ranks, a tree may be short enough
		c.Algorithm = Tree
		return Plan(c, j.groups...)
	}
	return schedule, err
}

func (j job) dtype() kernel.DType { return j.sources[0].DType() }

func (j job) circumstances(op *engine.Op) circumstances {
	in := circumstances{dtype: j.dtype(), distinct: true, readable: true}
	for _, source := range j.sources {
		in.bytes = max(in.bytes, source.Bytes())
	}
	for _, g := range j.groups {
		seen := map[int]bool{device.Host: true}
		for rank, on := range g.Devices {
			in.distinct, seen[on] = in.distinct && !seen[on], true
			in.readable = in.readable && op.CanRead(on, g.Devices[(rank+1)%len(g.Devices)])
		}
	}
	return in
}

// straight reports whether the schedule can write the results themselves. It cannot where they are to be rounded,
// where writing would combine the contributions that it reads, or where two are views of one array, which a step
// opens only once.
func (j job) straight(op *engine.Op) bool {
	written := map[[2]int]bool{}
	for _, r := range j.results {
		if r.DType != j.dtype() {
			return false
		}
		if r.into == nil {
			continue
		}
		f := r.into.Footprint()
		if op.Mode(r.into) != engine.Replica || written[[2]int{f.Base, f.Part}] {
			return false
		}
		written[[2]int{f.Base, f.Part}] = true
	}
	return true
}

// roundabout puts the results into arrays of its own, and then where they belong.
func (j job) roundabout(op *engine.Op, schedule Schedule) ([]*engine.Array, error) {
	own := slices.Clone(j.results)
	for i := range own {
		own[i].DType, own[i].into = j.dtype(), nil
	}
	arrays, err := j.carryOut(op, schedule, own)
	for i := 0; i < len(arrays) && err == nil; i++ {
		value, r := arrays[i], j.results[i]
		switch {
		case r.into != nil:
			arrays[i], err = r.into, op.Write(r.into, engine.Read(value))
		case r.DType != value.DType():
			arrays[i], err = op.Compute(r.Form, engine.Read(value).Cast(r.DType))
		default:
			continue
		}
		op.Free(value)
	}
	return arrays, err
}

func (j job) carryOut(op *engine.Op, schedule Schedule, results []result) (arrays []*engine.Array, err error) {
	for _, r := range results {
		if err := r.settle(op); err != nil {
			return nil, err
		}
	}
	err = op.Step(func(s *engine.Step) error {
		x := &executor{
			Schedule: schedule, step: s, devices: op.NumDevices(), dtype: j.dtype(), how: j.Op,
			places: map[int]engine.Place{}, spare: map[room][]device.Buffer{}, folds: map[fold]*kernel.Program{},
		}
		arrays = x.runBetween(j.sources, results)
		return nil
	})
	return arrays, err
}

// runBetween adds the schedule, and the copies from the sources and to the results that cannot serve as its buffers.
func (x *executor) runBetween(sources []*engine.Array, results []result) []*engine.Array {
	located := make([][]engine.Place, len(sources))
	for i, source := range sources {
		if source.Size() > 0 {
			located[i] = engine.Locate(source, plan.Whole(source.Shape()), x.Buffers[i].Device)
		}
	}
	arrays, unfilled := make([]*engine.Array, len(results)), make([][]engine.Place, len(results))
	for i, r := range results {
		arrays[i], unfilled[i] = x.placeOutputs(r)
	}
	x.placeInputs(located)
	x.run()
	var pieces []exchange.Piece
	for i, r := range results {
		pieces = append(pieces, x.fill(r, unfilled[i])...)
	}
	x.step.Move(pieces, x.dtype, exchange.Purpose{Reason: fmt.Sprint("result of ", x.Kind)})
	return arrays
}

// place says that a buffer lies at a place of its shape.
func (x *executor) place(buffer int, at engine.Place) {
	x.places[buffer] = engine.Place{Extent: x.Buffers[buffer].Region, Access: at.Access}
}

// placeOutputs lets each output lie in its result, where that has room for it on the rank's device.
// It returns the array, and the places of it that no output covers.
func (x *executor) placeOutputs(r result) (*engine.Array, []engine.Place) {
	a, free := r.open(x.step)
	if r.into == nil {
		for i, place := range free {
			x.place(x.Inputs+r.outputs[i], place)
		}
		return a, nil
	}
	for i, home := range r.Homes {
		at := slices.IndexFunc(free, func(p engine.Place) bool {
			return p.Access.Device == home.Device && !home.Region.Empty() && p.Extent.Contains(home.Region)
		})
		if at < 0 {
			continue
		}
		taken := free[at]
		x.place(x.Inputs+r.outputs[i], taken.Part(home.Region))
		free = slices.Delete(free, at, at+1)
		for _, rest := range taken.Extent.Without(home.Region) {
			free = append(free, taken.Part(rest))
		}
	}
	return a, free
}

// placeInputs lets each input lie in its source, unless that is in pieces, elsewhere, or about to be overwritten.
func (x *executor) placeInputs(located [][]engine.Place) {
	writers := map[memory][]int{}
	for buffer, place := range x.places {
		writers[memoryOf(place)] = append(writers[memoryOf(place)], buffer)
	}
	var pieces []exchange.Piece
	for i, places := range located {
		in := x.Buffers[i]
		harms := func(out int) bool {
			return !x.InPlace || x.Buffers[out].Rank != in.Rank || !sameElements(x.places[out], places[0])
		}
		if len(places) == 1 && places[0].Access.Device == in.Device && !slices.ContainsFunc(writers[memoryOf(places[0])], harms) {
			x.place(i, places[0])
			continue
		}
		copied := x.borrow(in.Device, plan.Whole(in.Region.Shape()))
		x.place(i, copied)
		for _, place := range places {
			pieces = append(pieces, engine.Piece(copied, place))
		}
	}
	x.step.Move(pieces, x.dtype, exchange.Purpose{Reason: fmt.Sprint("operand of ", x.Kind)})
}

// fill returns the copies to places of a result, each from the nearest output that has the elements.
func (x *executor) fill(r result, places []engine.Place) (pieces []exchange.Piece) {
	for _, place := range places {
		sources, _ := plan.Cover(plan.SetOf(place.Extent), place.Access.Device, r.Homes)
		for _, source := range sources {
			output := engine.Place{Extent: r.Homes[source.Holding].Region, Access: x.places[x.Inputs+r.outputs[source.Holding]].Access}
			pieces = append(pieces, engine.Piece(place, output.Part(source.Region)))
		}
	}
	return pieces
}
