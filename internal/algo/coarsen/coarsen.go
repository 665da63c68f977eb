package coarsen

import (
	"math"
	"math/bits"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/internal/snapshot"
)

// Reduce cuts a vector or a matrix, which has elements, into at most that many cells on each axis.
// On dry devices the cells have no values.
func Reduce(op *engine.Op, a *engine.Array, most []int) (c snapshot.Coarse, err error) {
	for axis, length := range a.Shape() {
		pitch := (length-1)/most[axis] + 1
		c.Pitch, c.Counts = append(c.Pitch, pitch), append(c.Counts, (length-1)/pitch+1)
	}
	if op.Dry() {
		return c, nil
	}
	err = op.Look(a, func(value *engine.Array) error {
		r := reducer{op: op, array: value, Coarse: &c}
		if a.NDim() == 1 {
			r.extremes()
		} else {
			r.means()
		}
		return r.err
	})
	return c, err
}

// reducer fills in the cells of one array. After a failure its passes do nothing.
type reducer struct {
	*snapshot.Coarse
	op    *engine.Op
	array *engine.Array
	err   error
}

func (r *reducer) extremes() {
	r.Least, r.Greatest = r.pass(kernel.Min, 1, false), r.pass(kernel.Max, 1, false)
	r.LeastFinite, r.GreatestFinite = r.Least, r.Greatest
	if slices.ContainsFunc(slices.Concat(r.Least, r.Greatest), func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
		r.LeastFinite, r.GreatestFinite = r.pass(kernel.Min, 1, true), r.pass(kernel.Max, 1, true)
	}
}

func (r *reducer) means() {
	weight := math.Ldexp(1, -bits.Len(uint(plan.Size(r.Pitch)-1))) // so that no sum overflows; a power of two loses no digit
	r.Means = r.pass(kernel.Sum, weight, false)
	shape := r.array.Shape()
	length := func(axis, cell int) int { return min(r.Pitch[axis], shape[axis]-cell*r.Pitch[axis]) }
	for i := range r.Means {
		r.Means[i] /= weight * float64(length(0, i/r.Counts[1])*length(1, i%r.Counts[1]))
	}
}

// pass reduces the weighted values of each cell, or only the finite ones.
func (r *reducer) pass(how kernel.Reduction, weight float64, finite bool) []float64 {
	if r.err != nil {
		return nil
	}
	identity := how.Identity(kernel.Float64)
	launch := device.Launch{Program: program(r.array.DType(), how, finite), Scalars: []kernel.Scalar{kernel.Float(weight)}}
	if finite {
		launch.Scalars = append(launch.Scalars, identity)
	}
	var shares []*share
	r.err = r.op.Step(func(s *engine.Step) error {
		shares = r.shares()
		for _, own := range shares {
			own.reduce(s, launch, identity, r.Pitch)
		}
		return nil
	})
	cells := slices.Repeat([]float64{identity.Float64()}, plan.Size(r.Counts))
	for _, own := range shares {
		for i := range own.cells.Size() {
			cell, value := &cells[own.cellAt(i, r.Counts)], kernel.ScalarAt(own.data, kernel.Float64, i).Float64()
			switch how {
			case kernel.Min:
				*cell = min(*cell, value)
			case kernel.Max:
				*cell = max(*cell, value)
			default:
				*cell += value
			}
		}
	}
	return cells
}

// program returns the kernel that multiplies its operand by its first scalar, and reduces that into the output.
// With finite, NaN and the infinities are replaced by its second scalar.
func program(t kernel.DType, how kernel.Reduction, finite bool) *kernel.Program {
	var b kernel.Builder
	apply := func(op *kernel.Op, args ...kernel.Ref) kernel.Ref {
		var types []kernel.DType
		for _, arg := range args {
			types = append(types, b.Type(arg))
		}
		signature, _ := op.Resolve(types...) // each op below has one for these types
		return b.Apply(op, signature, args...)
	}
	value := b.Load(t)
	if t.Kind() == kernel.KindComplex {
		value = apply(kernel.Abs, b.Cast(value, kernel.Complex128))
	}
	value = apply(kernel.Mul, b.Cast(value, kernel.Float64), b.Param(kernel.Float64))
	if finite {
		value = apply(kernel.Where, apply(kernel.IsFinite, value), value, b.Param(kernel.Float64))
	}
	return b.Reduce(value, how, kernel.Float64, true)
}

// A share is the part of the array that one device reduces.
type share struct {
	places []engine.Place
	cells  plan.Region // around those that the places touch
	data   []byte      // their values, once the step has run
}

// shares gives each element to one device that has it.
func (r *reducer) shares() (shares []*share) {
	byDevice := map[int]*share{}
	for _, place := range engine.Locate(r.array, plan.Whole(r.array.Shape()), device.Host) {
		own := byDevice[place.Access.Device]
		if own == nil {
			own = &share{}
			byDevice[place.Access.Device], shares = own, append(shares, own)
		}
		touched := make(plan.Region, len(r.Pitch))
		for axis, along := range place.Extent {
			touched[axis] = plan.Span(along.Start/r.Pitch[axis], along.Last()/r.Pitch[axis]+1)
		}
		own.cells, own.places = plan.Enclose(own.cells, touched), append(own.places, place)
	}
	return shares
}

// cellAt returns the number of the share's i-th cell among all.
func (own *share) cellAt(i int, counts []int) (cell int) {
	stride := 1
	for axis, along := range slices.Backward(own.cells) {
		cell, i, stride = cell+along.At(i%along.Count)*stride, i/along.Count, stride*counts[axis]
	}
	return cell
}

// reduce adds the launches of one share to a step, and the download of its cells.
func (own *share) reduce(s *engine.Step, launch device.Launch, identity kernel.Scalar, pitch []int) {
	on := own.places[0].Access.Device
	cells := s.Temporary(on, kernel.Float64.Size(), own.cells)
	var b kernel.Builder
	whole := device.Box{Shape: own.cells.Shape(), Operands: []device.Access{cells.Access}}
	s.Launch(on, &device.Launch{Program: b.Store(b.Param(kernel.Float64)), Scalars: []kernel.Scalar{identity}, Boxes: []device.Box{whole.Simplify()}}, false)
	for _, place := range own.places {
		launch.Boxes = appendBoxes(launch.Boxes, place, cells, pitch, nil)
	}
	s.Launch(on, &launch, false)
	own.data = make([]byte, own.cells.Size()*kernel.Float64.Size())
	s.Download([]exchange.Piece{engine.Piece(engine.InGo(own.cells), cells)}, own.data, kernel.Float64, exchange.Purpose{Cargo: exchange.Glance})
}
