package engine

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Job computes an expression at some places, with one launch for each.
type Job struct {
	Shape   []int // whose indices Value, Index and the targets use
	Value   *Expr
	Index   *Expr   // if set, each value goes that many pitches beyond its place
	Targets []Place // each is computed over its extent, on its device
	// Why says what the operands are that a device lacks. They go to scratch, and leave no copy.
	Why exchange.Purpose

	keep       bool // they stay as Shared copies instead
	reduce     *reduction
	folds      *partial // whose contributions it combines, if that is what it does
	incidental bool     // its launches are a part of a read, and count as no kernel
}

type reduction struct {
	kernel.Reduction
	axes []bool // which are combined
	into kernel.DType
	fold bool
}

// Run adds a job to the step. The arrays that it reads must have been through Op.Ready.
func (s *Step) Run(j Job) {
	l, program := j.compile()
	var located [][][]Place
	var work []exchange.Work
	moves := s.Hold(func() { located = s.fetch(j, l.inputs) })
	for i, pieces := range located {
		switch target := j.Targets[i]; {
		case target.Extent.Empty():
		case moves:
			work = append(work, exchange.Work{On: target.Access.Device, Launch: l.launch(program, j.boxes(target, pieces))})
		default:
			s.launch(target, program, l, j.boxes(target, pieces), !j.incidental)
		}
	}
	if moves {
		s.Overlap(work, !j.incidental)
	}
}

// Store computes a value over a place's own indices.
func (s *Step) Store(at Place, value *Expr) {
	s.Run(Job{Shape: at.Extent.Bounds(), Value: value, Targets: []Place{at}})
}

func (s *Step) launch(at Place, program *kernel.Program, l *lowering, boxes []device.Box, counted bool) {
	s.Launch(at.Access.Device, l.launch(program, boxes), counted)
}

func (l *lowering) launch(program *kernel.Program, boxes []device.Box) *device.Launch {
	launch := &process.scratch.launches.take(1)[0]
	*launch = device.Launch{Program: program, Scalars: process.scratch.scalars.of(l.scalars...), Boxes: boxes}
	return launch
}

// compile returns the job's program, and its lowering, which lasts until the step ends.
func (j *Job) compile() (*lowering, *kernel.Program) {
	l, view := newLowering(), identity(j.Shape)
	value := l.lower(j.Value, view)
	switch {
	case j.reduce != nil:
		return l, l.Reduce(value, j.reduce.Reduction, j.reduce.into, j.reduce.fold)
	case j.Index != nil:
		return l, l.Scatter(value, l.lower(j.Index, view))
	}
	return l, l.Store(value)
}

// boxes cuts a target so that each operand lies in one buffer throughout each box.
// No operand is ever assembled from its block and its halos.
func (j *Job) boxes(target Place, pieces [][]Place) []device.Box {
	if !slices.ContainsFunc(pieces, func(places []Place) bool { return len(places) != 1 }) {
		return process.scratch.boxes.of(j.box(&target, pieces, plan.Cell{Region: target.Extent}))
	}
	partitions := make([][]plan.Region, len(pieces))
	for i, places := range pieces {
		partitions[i] = make([]plan.Region, len(places))
		for n := range places {
			partitions[i][n] = places[n].Extent
		}
	}
	cells := plan.Refine(target.Extent, partitions)
	boxes := process.scratch.boxes.take(len(cells))
	for n, cell := range cells {
		boxes[n] = j.box(&target, pieces, cell)
	}
	return boxes
}

// box returns the box of a cell. Without parts, it has the first piece of each input.
func (j *Job) box(target *Place, pieces [][]Place, cell plan.Cell) device.Box {
	ints, rank := &process.scratch.ints, len(cell.Region)
	box := device.Box{Shape: ints.take(rank), Operands: process.scratch.accesses.take(len(pieces) + 1)}
	for axis, along := range cell.Region {
		box.Shape[axis] = along.Count
	}
	box.Operands[kernel.Output] = target.at(cell.Region, ints.take(rank))
	for i, places := range pieces {
		if cell.Parts != nil {
			places = places[cell.Parts[i]:]
		}
		box.Operands[i+1] = places[0].at(cell.Region, ints.take(rank))
	}
	if j.reduce != nil {
		j.reduce.moveLast(&box)
	}
	box.SimplifyInPlace()
	return box
}

// moveLast puts the combined axes of a box after the others, where a device expects them.
func (r *reduction) moveLast(box *device.Box) {
	reorder := func(numbers []int) {
		kept, combined := numbers[:0], make([]int, 0, plan.UsualAxes)
		for axis, number := range numbers {
			if r.axes[axis] {
				combined = append(combined, number)
			} else {
				kept = append(kept, number)
			}
		}
		box.Reduced = copy(numbers[len(kept):], combined)
	}
	reorder(box.Shape)
	for i := range box.Operands {
		reorder(box.Operands[i].Strides)
	}
}

// job returns the job of an elementwise operation, whose operands stay where they were fetched.
func (op *Op) job(shape []int, e *Expr, targets []Place) Job {
	return Job{Shape: shape, Value: e, Targets: targets, Why: op.Purpose(exchange.Elements), keep: true}
}
