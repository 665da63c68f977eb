package matmul

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// run carries a deal out in rounds. In each, which is one step, every device multiplies its next panel.
type run struct {
	product
	deal   plan.Reduction
	loads  []*workload
	panels [][]plan.Region // for each workload

	places []engine.Place // of the result's blocks
	out    kernel.DType   // of their elements
}

// cutsInner reports whether some element of the result is a sum over several panels.
func (r *run) cutsInner() bool {
	return slices.ContainsFunc(slices.Concat(r.panels...), func(panel plan.Region) bool {
		return !panel.Empty() && panel[r.inner()].Count < r.shape[r.inner()]
	})
}

// fill returns the product as a new array of that form.
func (r *run) fill(f engine.Form) (result *engine.Array, err error) {
	r.out = f.DType
	if r.deal.Partial {
		result, r.places, r.out, err = r.op.AllocateSum(f)
	} else {
		result, r.places, err = r.op.Allocate(f)
	}
	if err != nil {
		return nil, err
	}
	rounds := 1 // the first also clears
	for _, panels := range r.panels {
		rounds = max(rounds, len(panels))
	}
	for round := range rounds {
		if err := r.op.Step(func(s *engine.Step) error { r.round(s, round); return nil }); err != nil {
			r.op.Free(result)
			return nil, err
		}
	}
	return result, nil
}

// round stages the factors of each device's next panel, and multiplies them.
func (r *run) round(s *engine.Step, round int) {
	if round == 0 {
		r.clear(s)
	}
	st := stage{product: r.product, step: s, story: s.Story(), placed: map[request]engine.Place{}}
	var multiplications []multiplication
	for i, w := range r.loads {
		if round >= len(r.panels[i]) {
			continue
		}
		for _, t := range w.terms {
			region, ok := t.region.Intersect(r.panels[i][round])
			if !ok {
				continue
			}
			out := r.places[t.block].At(region[:r.inner()])
			out.Strides = append(out.Strides, 0)
			operands := []device.Access{out, st.operand(0, region, w.device), st.operand(1, region, w.device)}
			add := t.add || region[r.inner()].Start > t.region[r.inner()].Start
			multiplications = append(multiplications, multiplication{device.Box{Shape: region.Shape(), Reduced: 1, Operands: operands}, r.out, add})
		}
	}
	s.Move(st.pieces, r.dtype, r.op.Purpose(exchange.Elements).Telling(st.story))
	for _, m := range multiplications {
		r.multiply(s, m)
	}
}

// clear zeroes the blocks that no one term fills.
func (r *run) clear(s *engine.Step) {
	var places []engine.Place
	for block, place := range r.places {
		if !fills(r.deal.Inputs[block], place.Extent) {
			places = append(places, place)
		}
	}
	if places != nil {
		s.Run(engine.Job{Shape: r.result(), Value: engine.Constant(kernel.Scalar{Type: r.out}), Targets: places})
	}
}

// stage brings the devices the operands of one round, each once.
type stage struct {
	product
	step   *engine.Step
	placed map[request]engine.Place
	story  *exchange.Story
	pieces []exchange.Piece // for the step to move, all at once
}

// request names a region of a factor on a device.
type request struct {
	device, side int
	region       string
}

// operand returns where a device finds a factor over a region of the space, in the product's dtype.
func (s *stage) operand(side int, region plan.Region, on int) device.Access {
	f := s.factors[side]
	key := request{on, side, f.read(region).Key()}
	place, ok := s.placed[key]
	if !ok {
		place = s.bring(side, region, on)
		s.placed[key] = place
	}
	return f.access(place, region)
}

// bring returns where a factor lies if the device can multiply it there, and else scratch to which it is to be copied.
func (s *stage) bring(side int, region plan.Region, on int) engine.Place {
	f := s.factors[side]
	read := f.read(region)
	sources := engine.Locate(f.Array, read, on)
	if s.usable(side, sources, region, on) {
		return sources[0]
	}
	panel := s.step.Temporary(on, s.dtype.Size(), read)
	if f.DType() != s.dtype {
		s.step.Run(engine.Job{
			Shape: f.shape, Value: engine.Read(f.Array).Cast(s.dtype), Targets: []engine.Place{panel}, Why: s.op.Purpose(exchange.Elements),
		})
		return panel
	}
	for _, source := range sources {
		s.pieces = append(s.pieces, engine.Carry(s.story, f.Array, panel, source))
	}
	return panel
}
