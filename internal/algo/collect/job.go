package collect

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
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

// plan chooses the algorithm, and returns its schedule.
func (j job) plan(op *engine.Op) (Schedule, error) {
	c := j.Call
	c.Algorithm = j.choose(j.circumstances(op))
	if j.suitsNCCL(op, j.groups, j.dtype()) {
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
		in.distinct = in.distinct && haveOwnDevices(g)
		for rank, on := range g.Devices {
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

// carryOut runs the schedule as one step, into the results.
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
