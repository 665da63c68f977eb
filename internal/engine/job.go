package engine

import (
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
	incidental bool // its launches are a part of a read, and count as no kernel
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
	for i, pieces := range s.fetch(j, l.inputs) {
		if target := j.Targets[i]; !target.Extent.Empty() {
			s.launch(target, program, l, j.boxes(target, pieces), !j.incidental)
		}
	}
}

// Store computes a value over a place's own indices.
func (s *Step) Store(at Place, value *Expr) {
	s.Run(Job{Shape: at.Extent.Bounds(), Value: value, Targets: []Place{at}})
}

func (s *Step) launch(at Place, program *kernel.Program, l *lowering, boxes []device.Box, counted bool) {
	s.Launch(at.Access.Device, &device.Launch{Program: program, Scalars: l.scalars, Boxes: boxes}, counted)
}

func (j Job) compile() (*lowering, *kernel.Program) {
	l, view := &lowering{}, plan.Identity(j.Shape)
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
func (j Job) boxes(target Place, pieces [][]Place) []device.Box {
	partitions := make([][]plan.Region, len(pieces))
	for i, places := range pieces {
		for _, p := range places {
			partitions[i] = append(partitions[i], p.Extent)
		}
	}
	cells := plan.Refine(target.Extent, partitions)
	boxes := make([]device.Box, len(cells))
	for n, cell := range cells {
		box := device.Box{Shape: cell.Region.Shape(), Operands: make([]device.Access, 1, len(pieces)+1)}
		box.Operands[kernel.Output] = target.At(cell.Region)
		for i, part := range cell.Parts {
			box.Operands = append(box.Operands, pieces[i][part].At(cell.Region))
		}
		if j.reduce != nil {
			j.reduce.moveLast(&box)
		}
		boxes[n] = box.Simplify()
	}
	return boxes
}

// moveLast puts the combined axes of a box after the others, where a device expects them.
func (r *reduction) moveLast(box *device.Box) {
	reorder := func(numbers []int) []int {
		var kept, combined []int
		for axis, number := range numbers {
			if r.axes[axis] {
				combined = append(combined, number)
			} else {
				kept = append(kept, number)
			}
		}
		box.Reduced = len(combined)
		return append(kept, combined...)
	}
	box.Shape = reorder(box.Shape)
	for i := range box.Operands {
		box.Operands[i].Strides = reorder(box.Operands[i].Strides)
	}
}
