package engine

import (
	"cmp"
	"slices"

	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Mode says what overlapping blocks mean. The numbers are public, through package xarray.
type Mode uint8

// Replica is the mode of blocks that are equal where they overlap. Each reduction has one of the others.
const Replica Mode = 0

// PartialMode returns the mode of contributions to a reduction.
func PartialMode(how kernel.Reduction) Mode { return Mode(how) + 1 }

// Mode returns a's mode.
func (op *Op) Mode(a *Array) Mode {
	if p := a.base.partial; p != nil {
		return PartialMode(p.how)
	}
	return Replica
}

// WithMode returns a new array with a's value and blocks, in a mode. It leaves a's own mode alone.
func (op *Op) WithMode(a *Array, m Mode) (*Array, error) {
	if err := a.intact(); err != nil {
		return nil, err
	}
	f, how := a.Form(), kernel.Reduction(m-1)
	switch {
	case m == Replica:
		return op.Reshard(a, f)
	case m == op.Mode(a) && !a.local:
		own := a.contributions()
		return op.contribute(f, how, own[0].DType(), func(s *Step, block int, place Place) {
			s.Run(op.job(f.Shape, Read(own[block]), []Place{place}))
		})
	case a.base.partial != nil:
		return op.redistribute(a, how)
	}
	return op.decompose(a, how)
}

// redistribute is decompose for the value of a partial array, which stays as it is.
func (op *Op) redistribute(a *Array, how kernel.Reduction) (*Array, error) {
	value, err := op.combined(a, a.Form(), exchange.Elements)
	if err != nil {
		return nil, err
	}
	defer op.Free(value)
	return op.decompose(value, how)
}

// decompose returns contributions that give a's value. Of a sum or a product, the first block that has an
// element holds it, and the others hold what changes nothing.
func (op *Op) decompose(a *Array, how kernel.Reduction) (*Array, error) {
	f := a.Form()
	if err := op.Ready(Read(a), f.Shape); err != nil {
		return nil, err
	}
	blocks := f.Homes.Finder()
	return op.contribute(f, how, f.DType, func(s *Step, block int, place Place) {
		var taken []plan.Region
		if how != kernel.Min && how != kernel.Max {
			taken = sharedWithEarlier(f.Homes, blocks, block)
		}
		if len(taken) != 1 || !taken[0].Contains(place.Extent) {
			s.Run(op.job(f.Shape, Read(a), []Place{place}))
		}
		s.Run(op.job(f.Shape, Constant(how.Identity(f.DType)), place.parts(taken)))
	})
}

// sharedWithEarlier returns what a block has in common with those before it. The regions may overlap:
// where strides interleave, disjoint ones could be as many as the elements.
func sharedWithEarlier(homes plan.Placement, blocks *plan.Finder, block int) (shared []plan.Region) {
	own := homes[block].Region
	for other := range blocks.Overlapping(own) {
		if other >= block {
			break
		}
		if homes[other].Region.Contains(own) {
			return []plan.Region{own}
		}
		common, _ := own.Intersect(homes[other].Region)
		shared = append(shared, common)
	}
	return shared
}

// contribute returns a partial array whose contributions, of dtype t, fill writes one by one.
func (op *Op) contribute(f Form, how kernel.Reduction, t kernel.DType, fill func(s *Step, block int, place Place)) (a *Array, err error) {
	err = op.Step(func(s *Step) error {
		var places []Place
		a, places = s.newContributions(f, how, t)
		for block, place := range places {
			if !place.Extent.Empty() {
				fill(s, block, place)
			}
		}
		return nil
	})
	return a, err
}

// contributions returns the one of each block of a partial array, in the array's own indices.
func (a *Array) contributions() []*Array {
	_, from := a.blocks()
	own := make([]*Array, len(from))
	for i, block := range from {
		own[i] = a.base.partial.parts[block].seenAs(a.view)
	}
	return own
}

// linear reports whether an op can be applied to each pair of contributions instead of to their sums.
func linear(o *kernel.Op, operands []Operand) bool {
	if o != kernel.Add && o != kernel.Sub || slices.ContainsFunc(operands, func(x Operand) bool {
		return x.Array == nil || x.Array.local || x.Array.base.partial == nil || x.Array.base.partial.how != kernel.Sum
	}) {
		return false
	}
	f, g := operands[0].Array.Form(), operands[1].Array.Form()
	return slices.Equal(f.Shape, g.Shape) && f.Homes.Equal(g.Homes)
}

// superpose applies a linear op to the contributions of two partial sums. Nothing moves, unless integers
// are to be widened: their contributions may wrap where their sum does not, so they are gathered first.
func (op *Op) superpose(o *kernel.Op, a, b *Array) (*Array, error) {
	signature, err := o.Resolve(a.DType(), b.DType())
	if err = cmp.Or(err, a.intact(), b.intact()); err != nil {
		return nil, err
	}
	f := a.Form()
	f.DType = signature.Out
	var terms [2][]*Array
	for i, operand := range []*Array{a, b} {
		if t := operand.DType(); t != f.DType && t.Kind() < kernel.KindFloat {
			if operand, err = op.redistribute(operand, kernel.Sum); err != nil {
				return nil, err
			}
			defer op.Free(operand)
		}
		terms[i] = operand.contributions()
	}
	left, right := terms[0], terms[1]
	t := kernel.Promote(f.DType, kernel.Promote(left[0].DType(), right[0].DType()))
	return op.contribute(f, kernel.Sum, t, func(s *Step, block int, place Place) {
		s.Run(op.job(f.Shape, Apply(o, Read(left[block]).Cast(t), Read(right[block]).Cast(t)), []Place{place}))
	})
}
