package xarray

import (
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Layout is a value that says which device holds which elements. Its zero value is Split(0).
//
// An array lies at its blocks' homes, wherever its valid copies are. Blocks are numbered in index order,
// and a grid with more blocks than devices is an error. Where results lie, unless a call says otherwise:
//   - Operands that all lie on one device give a result there, and replicated ones a replicated result.
//   - An elementwise result takes the actual blocks of the first split operand that has its shape; else of
//     the first split operand, stretched over the broadcast axes; else of the first that is on one device.
//     So a[1:] - a[:-1] lies as a[1:] does.
//     A fused expression runs where its final result lies, or where the target of its Set lies.
//   - In other operations an axis that survives keeps its split. If none does, the result is Split(0) over
//     the operands' devices; a reduction's lies on each of them.
type Layout struct{ rule plan.Layout }

// Whole stands in Split or Pencil for a grid dimension that splits nothing: blocks repeat along it.
const Whole = plan.Unsplit

// On is the layout of one block.
func On(device int) Layout { return Layout{plan.On(device)} }

// Split cuts those axes evenly: 10 over 3 devices is 4, 3, 3. Blocks may be empty.
func Split(axes ...int) Layout { return Layout{plan.Split(axes...)} }

// Replicated is the layout in which every device holds everything.
func Replicated() Layout { return Layout{plan.Replicated()} }

// Cyclic deals runs of an axis to the devices in turn. Runs of length 1 give each device one strided
// block; longer ones are a block each, of which an array can have 262,144.
func Cyclic(axis, runLength int) Layout {
	rule, err := plan.Cyclic(axis, runLength)
	check("Cyclic", err)
	return Layout{rule}
}

// Pencil is as Split, but part p of P is [N*p/P, N*(p+1)/P), as in PencilArrays: 10 over 3 devices is 3, 3, 4.
func Pencil(axes ...int) Layout { return Layout{plan.Pencil(axes...)} }

// IndexMap gives each device its blocks as NumPy indices, which may be strided and may overlap.
// A block is the elements that its index selects, with all of the array's axes, in rising order.
// Blocks are numbered by device, then in the order given. An uncovered element is an error that names it.
func IndexMap(blocks map[int][]string) Layout {
	rule, err := plan.IndexMap(blocks)
	check("IndexMap", err)
	return Layout{rule}
}

// On returns l over these devices, in this order. Host may be one.
func (l Layout) On(devices ...int) Layout { return refine("On", l.rule.WithDevices, devices) }

// Sizes returns l with uneven blocks along its one split axis.
func (l Layout) Sizes(sizes ...int) Layout { return refine("Sizes", l.rule.WithSizes, sizes) }

// Grid returns l with that many parts for each split axis, whose devices are dealt row by row.
// The default grid is as square as can be.
func (l Layout) Grid(parts ...int) Layout { return refine("Grid", l.rule.WithGrid, parts) }

// Order returns l with the axes in that order in memory, slowest first. Indices do not change.
func (l Layout) Order(axes ...int) Layout { return refine("Order", l.rule.WithOrder, axes) }

func refine(name string, with func([]int) (plan.Layout, error), numbers []int) Layout {
	rule, err := with(numbers)
	check(name, err)
	return Layout{rule}
}

// String returns the layout in words, such as "split(0)" or "split(0) sizes 1,3 on 2,0".
func (l Layout) String() string { return l.rule.String() }

// Equal reports whether the layouts give the same blocks in the same order in memory: for the array that
// one of them was taken from, or else for every array.
func (l Layout) Equal(other Layout) bool { return l.rule.Equal(other.rule, NumDevices()) }

// Layout reproduces a's actual blocks, a view's too, for an array of the same shape.
func (a *Array) Layout() Layout {
	inner := a.inner("Layout")
	return must("Layout", func(op *engine.Op) (Layout, error) { return Layout{op.Layout(inner)}, nil })
}

// Reshard returns a copy in another layout. Only elements that their new device lacks move, once each.
func (a *Array) Reshard(l Layout) *Array {
	inner := a.inner("Reshard")
	return produce("Reshard", func(op *engine.Op) (*engine.Array, error) {
		f, err := op.Place(inner.DType(), inner.Shape(), l.rule)
		if err != nil {
			return nil, err
		}
		return op.Reshard(inner, f)
	})
}
