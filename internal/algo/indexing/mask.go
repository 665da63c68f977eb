package indexing

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// slabsOf returns the blocks in which a mask over the first axes is read. Each is a run of rows along axis 0, and whole on the mask's
// other axes. They rise, and two are equal or disjoint. They are the array's own blocks if those will do.
func slabsOf(f engine.Form, axes int) plan.Placement {
	fit, last := true, plan.Span(0, 0)
	for _, home := range f.Homes {
		if !home.Region.Empty() {
			along := home.Region[0]
			fit = fit && along.Step == 1 && (along == last || along.Start >= last.Stop())
			fit = fit && slices.Equal(home.Region[1:axes], plan.Whole(f.Shape[1:axes]))
			last = along
		}
	}
	if fit && plan.Size(f.Shape) > 0 {
		// A block that is empty across its rows would claim them without having looked at them.
		return slices.DeleteFunc(slices.Clone(f.Homes), func(h plan.Home) bool { return h.Region.Empty() && h.Region[0].Count > 0 })
	}
	return plan.SplitEvenly(f.Shape, 0, f.Homes.Devices())
}

var errMaskDecides = &engine.Unknown{Reason: "the data decides how many elements the mask selects, and so any traffic"}

// masker finds the elements of an array that a mask selects.
type masker struct {
	op      *engine.Op
	a, mask *engine.Array
	slabs   plan.Placement
	keys    kernel.DType
}

func newMasker(op *engine.Op, a, mask *engine.Array) (masker, error) {
	if mask.DType() != kernel.Bool {
		return masker{}, fmt.Errorf("the mask is of %v, not of bools; for indices, use Take or Put", mask.DType())
	}
	if mask.NDim() > a.NDim() || !slices.Equal(mask.Shape(), a.Shape()[:mask.NDim()]) {
		return masker{}, fmt.Errorf("a mask of shape %v does not match the first axes of shape %v", mask.Shape(), a.Shape())
	}
	if mask.NDim() == 0 {
		a, mask = a.Spread(append([]int{1}, a.Shape()...), 1), mask.Spread([]int{1}, 1)
	}
	return masker{op, a, mask, slabsOf(a.Form(), mask.NDim()), keyType(mask.Size())}, nil
}

// regions returns the part of the mask that each slab needs.
func (m masker) regions() plan.Placement {
	regions := slices.Clone(m.slabs)
	for i := range regions {
		regions[i].Region = regions[i].Region[:m.mask.NDim()]
	}
	return regions
}

// predicate readies the mask for choose. A pending one stays so, if it would be computed just where it is needed.
func (m masker) predicate() (*engine.Expr, error) {
	value := engine.Read(m.mask)
	if m.regions().Equal(m.mask.Homes()) {
		return value, m.op.Ready(value, m.mask.Shape())
	}
	return value, m.op.Prepare(m.mask)
}

// selection is the rows of one slab that the mask selects, and their region of the array of all such rows.
type selection struct {
	engine.Marks
	count  int
	region plan.Region
}

// compact writes, for each selected row i, element number first + i·stride of the buffer in. If in is zero, it writes that number itself.
func (c selection) compact(s *engine.Step, to engine.Place, t kernel.DType, in device.Buffer, first, stride int) {
	s.Call(to.Access.Device, device.Compact{
		Marks: c.Marks.Marks, Type: t, In: in, First: first, Stride: stride, Out: to.Access.Buffer, Count: c.count,
	})
}

// places returns the numbers of the selected rows within their slab, in scratch.
func (c selection) places(s *engine.Step, t kernel.DType) engine.Place {
	places := s.Vector(c.Total.Access.Device, t, c.count)
	c.compact(s, places, t, 0, 0, 1)
	return places
}

// choose returns the selection in each slab, and the shape of them all. It flushes the step.
func (m masker) choose(s *engine.Step, predicate *engine.Expr) ([]selection, []int, error) {
	marks, counts := s.Mark(predicate, m.mask.Shape(), m.regions()), make([][]byte, len(m.slabs))
	for i := range marks {
		if marks[i].N > 0 {
			if m.op.Dry() {
				s.Doom(errMaskDecides)
			}
			counts[i] = s.ReadBack(marks[i].Total, kernel.Int64)
		}
	}
	if err := s.Flush(); err != nil {
		return nil, nil, err
	}
	axes, selections, firsts, total := m.mask.NDim(), make([]selection, len(m.slabs)), map[plan.Range]int{}, 0
	for i, slab := range m.slabs {
		count := 0
		if counts[i] != nil {
			count = int(kernel.ScalarAt(counts[i], kernel.Int64, 0).Int64())
		}
		first, ok := firsts[slab.Region[0]]
		if !ok {
			first, firsts[slab.Region[0]] = total, total
			total += count
		}
		selections[i] = selection{marks[i], count, splice(slab.Region, 0, axes, plan.Span(first, first+count))}
	}
	return selections, splice(m.a.Shape(), 0, axes, total), nil
}

// homes leaves each selection on its slab's device.
func (m masker) homes(selections []selection) (homes plan.Placement) {
	for i, selected := range selections {
		homes = append(homes, plan.Home{Device: m.slabs[i].Device, Region: selected.region})
	}
	return homes
}
