package engine

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Reduction says what to combine.
type Reduction struct {
	kernel.Reduction
	Axes     []int // distinct, and counted from the front
	KeepDims bool
	Logical  bool         // Any or All, which have an answer for no elements
	DType    kernel.DType // of the result
}

// Reduce combines the values of e, which are computed where f lies, in the same kernel.
// A reduction across blocks moves nothing: its result is partial.
func (op *Op) Reduce(f Form, e *Expr, r Reduction) (result *Array, err error) {
	from, shape := r.result(f.Shape)
	for _, axis := range r.Axes {
		if f.Shape[axis] == 0 && (r.Reduction == kernel.Min || r.Reduction == kernel.Max) && !r.Logical {
			return nil, fmt.Errorf("axis %d of shape %v has no elements, and so no extreme", axis, f.Shape)
		}
	}
	if err := op.Ready(e, f.Shape); err != nil {
		return nil, err
	}
	p := f.Operand().Reduced(from, shape)
	form := Form{DType: r.DType, Shape: shape, Homes: p.Homes, Hint: f.Hint}
	err = op.Step(func(s *Step) error {
		var places []Place
		into := r.DType
		if p.Partial {
			result, places, into = s.newPartial(form, r.Reduction)
		} else {
			result, places = s.NewArray(form)
		}
		reducer{s, r.Reduction, f.Shape, from, e, into}.run(places, p.Inputs)
		return nil
	})
	return result, err
}

// result returns the shape of the result, and the operand's axis that each of its axes is.
func (r Reduction) result(operand []int) (from, shape []int) {
	shape = []int{}
	for axis, length := range operand {
		if !slices.Contains(r.Axes, axis) {
			from, shape = append(from, axis), append(shape, length)
		} else if r.KeepDims {
			from, shape = append(from, plan.NoAxis), append(shape, 1)
		}
	}
	return from, shape
}

// reducer adds the launches of one reduction to a step.
type reducer struct {
	step  *Step
	how   kernel.Reduction
	shape []int // of the operand
	from  []int
	value *Expr
	into  kernel.DType
}

// run reduces each set of inputs into its place. Where that takes several boxes, they are folded
// into scratch of the accumulator's type, so that the result is rounded once.
func (r reducer) run(places []Place, inputs []plan.Set) {
	var reduced []bool
	for axis := range r.shape {
		reduced = append(reduced, !slices.Contains(r.from, axis))
	}
	j := r.step.op.job(r.shape, r.value, nil)
	j.reduce = &reduction{Reduction: r.how, axes: reduced, into: r.into}
	firsts := make([]int, len(places)) // of each place's targets
	for i, place := range places {
		firsts[i] = len(j.Targets)
		for _, region := range inputs[i] {
			j.Targets = append(j.Targets, r.spread(place, region))
		}
	}
	l, direct := j.compile()
	located := r.step.fetch(j, l.inputs)
	for i, place := range places {
		first := firsts[i]
		if place.Extent.Empty() {
			continue
		}
		if len(inputs[i]) == 1 && slices.Equal(inputs[i][0].Project(r.from, place.Extent.Bounds()), place.Extent) {
			if boxes := j.boxes(j.Targets[first], located[first]); len(boxes) == 1 {
				r.step.launch(place, direct, l, boxes, true)
				continue
			}
		}
		r.fold(j, place, inputs[i], located[first:])
	}
}

func (r reducer) fold(j Job, place Place, inputs plan.Set, located [][][]Place) {
	wide := r.how.Accumulator(r.value.dtype)
	identity := Constant(r.how.Identity(wide))
	if len(inputs) == 0 {
		r.step.Store(place, identity.Cast(r.into))
		return
	}
	total := r.step.Temporary(place.Access.Device, wide.Size(), place.Extent)
	r.step.Store(total, identity)
	j.reduce = &reduction{Reduction: r.how, axes: j.reduce.axes, into: wide, fold: true}
	l, program := j.compile()
	var boxes []device.Box
	for n, region := range inputs {
		boxes = append(boxes, j.boxes(r.spread(total, region), located[n])...)
	}
	r.step.launch(total, program, l, boxes, true)
	r.step.Store(place, Load(wide, total).Cast(r.into))
}

// spread returns, for each element of a region of the operand, the place of the result that it goes into.
func (r reducer) spread(result Place, region plan.Region) Place {
	view := plan.View{Axes: make([]plan.Axis, len(r.shape)), Origin: make([]int, len(r.from))}
	for axis, length := range r.shape {
		view.Axes[axis] = plan.Axis{Base: slices.Index(r.from, axis), Step: 1, Len: length}
	}
	return result.seen(view, region)
}

// Verdict reduces all values of e, computed where f lies, and waits for the result, which counts as overhead.
func (op *Op) Verdict(f Form, e *Expr, r kernel.Reduction) (kernel.Scalar, error) {
	result, err := op.Reduce(f, e, Reduction{Reduction: r, Axes: intmath.Counting(len(f.Shape)), DType: e.dtype})
	if err != nil {
		return kernel.Scalar{}, err
	}
	defer op.Free(result)
	return op.Item(result, exchange.Overhead)
}
