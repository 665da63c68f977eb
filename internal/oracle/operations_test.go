package oracle

import (
	"maps"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/kernel"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// operation is a call, how often it is made, and how its arguments are drawn.
type operation struct {
	name   string
	weight int
	draw   func(*generator) []any
}

const heaviest = 16

func rows(names string, weight int, draw func(*generator) []any) (all []operation) {
	for name := range strings.FieldsSeq(names) {
		all = append(all, operation{name, weight, draw})
	}
	return all
}

// table is the rows of the op table that package xarray has.
var table = slices.DeleteFunc(kernel.Ops(), func(op *kernel.Op) bool { return op.Internal })

// namesOf lists the ops of the table that take so many operands.
func namesOf(arity int) (names string) {
	for _, op := range table {
		if op.Arity == arity {
			names += op.Name + " "
		}
	}
	return names
}

var operations = slices.Concat(
	rows("Zeros Ones", 1, func(g *generator) []any { return g.spec(g.shape(0, 4)) }),
	rows("Full", 1, drawFull),
	rows("Eye", 1, drawEye),
	rows("Linspace", 1, drawLinspace),
	rows("Arange", 2, drawArange),
	rows("From", 2, drawFrom),
	rows("FromBlocks", 1, drawFromBlocks),
	rows("Rand", 1, random("Rand", drawRand)),
	rows("Randn", 1, random("Randn", drawRand)),
	rows("RandInt", 1, random("RandInt", drawRandInt)),
	rows("Permutation", 1, random("Permutation", func(g *generator) ([]any, []int) { s := g.shape(1, 1); return anys(s), s })),
	rows("Shuffle", 1, func(g *generator) []any { return with(g.ranked(1, 5), g.seeded()) }),

	rows("Reshard", 5, func(g *generator) []any { v := g.array(); return with(v, g.layout(g.shapeOf(v))) }),
	rows("Fetch Acquire Evict", 2, func(g *generator) []any { return with(g.array(), g.device()) }),
	rows("WithMode", 4, drawWithMode),
	rows("Block", 2, drawBlock),
	rows("MapBlocks", 2, drawMapBlocks),
	rows("setInTask", 2, drawTask),

	rows("NDim Size Len Bytes Eval Float64s Float32s Ints Bools Complex128s Values", 1, alone),
	rows("String", 4, drawString),
	rows("Float Int Bool", 1, func(g *generator) []any { return with(g.ranked(0, 0)) }),
	rows("At", 1, drawAt),
	rows("Equal AllClose", 1, func(g *generator) []any { v := g.array(); return with(v, g.shaped(g.shapeOf(v), g.dtypeOf(v))) }),

	rows("Slice", heaviest, drawSlice),
	rows("Set", heaviest, drawSet),
	rows("SetWhere", 4, drawSetWhere),
	rows("Take", 4, func(g *generator) []any { return drawPut(g, false) }),
	rows("Put AddAt", 4, func(g *generator) []any { return drawPut(g, true) }),
	rows("TakeAlong", 4, drawTakeAlong),
	rows("Filter", 3, func(g *generator) []any { v := g.array(); return with(v, g.mask(v)) }),
	rows("Nonzero T Copy Flatten Unique", 3, alone),
	rows("Transpose", 3, drawTranspose),
	rows("ExpandDims", 2, func(g *generator) []any { v := g.array(); return with(v, g.position(len(g.shapeOf(v))+1)) }),
	rows("Squeeze", 2, drawSqueeze),
	rows("Flip", 2, func(g *generator) []any { v := g.array(); return with(v, g.axes(v)...) }),
	rows("BroadcastTo", 3, drawBroadcastTo),
	rows("AsType", 5, func(g *generator) []any { return with(g.array(), g.dtype()) }),
	rows("Reshape", 4, drawReshape),
	rows("Roll", 3, func(g *generator) []any { v := g.ranked(1, 5); return with(v, g.between(-15, 15), g.axis(v)) }),
	rows("Pad", 4, drawPad),
	rows("Tile", 3, drawTile),
	rows("Diag", 2, drawDiag),
	rows("Tril Triu", 2, func(g *generator) []any { return with(g.ranked(2, 5), g.between(-4, 4)) }),
	rows("Concat", 4, drawConcat),
	rows("Stack", 3, drawStack),

	rows(namesOf(1), 1, alone),
	rows(namesOf(2), 1, drawBinary),
	rows("Add Sub Mul", 4, drawBinary),
	rows("Add Sub", 1, drawPartialSums),
	rows("Where", 3, func(g *generator) []any { v := g.array(); return with(v, g.partner(v), g.partner(v)) }),
	rows("Clip", 2, drawClip),

	rows("Sum Prod Min Max Mean Var Std Any All Norm", 3, drawReduction),
	rows("ArgMin ArgMax Median", 3, func(g *generator) []any { return g.keeping(drawAlong(g)) }),
	rows("Quantile", 3, func(g *generator) []any {
		return slices.Insert(g.keeping(drawAlong(g)), 1, any(pick(g, 0, 1, 0.25, 0.5, g.Float64(), g.Float64(), g.Float64()*1.2-0.1)))
	}),
	rows("CumSum CumProd Sort ArgSort", 4, drawAlong),
	rows("TopK", 3, drawTopK),
	rows("SearchSorted", 3, drawSearchSorted),
	rows("BinCount", 2, drawBinCount),
	rows("Histogram", 3, drawHistogram),

	rows("MatMul", 10, drawMatMul),
	rows("FFT IFFT RFFT", 3, func(g *generator) []any { v := g.ranked(1, 5); return with(v, g.axes(v)...) }),
	rows("IRFFT", 3, func(g *generator) []any {
		v := g.ranked(1, 5)
		return with(v, with(g.length()*g.between(1, 3), g.axes(v)...)...)
	}),
	rows("FFTFreq", 1, func(g *generator) []any { s := g.shape(1, 1); return with(s[0], pick(g, 1, 0.1, -3), g.layout(s)) }),

	rows("Load", 2, file("Save", ".npy", ".npy", ".csv", ".tsv")),
	rows("loadNamed", 2, file("saveNamed", ".npz", ".safetensors")),
)

// functions holds the operations that are no methods, or not only methods.
var functions = map[string]any{
	"Zeros": xp.Zeros, "Ones": xp.Ones, "Full": xp.Full, "Eye": xp.Eye, "Linspace": xp.Linspace, "Arange": xp.Arange,
	"From": xp.From, "FromBlocks": xp.FromBlocks, "Rand": xp.Rand, "Randn": xp.Randn, "RandInt": xp.RandInt,
	"Permutation": xp.Permutation, "Equal": xp.Equal, "AllClose": xp.AllClose, "Where": xp.Where,
	"Save": xp.Save, "Load": xp.Load, "setInTask": setInTask,
	"Concat": xp.Concat, "Stack": xp.Stack, "FFTFreq": xp.FFTFreq, "saveNamed": saveNamed, "loadNamed": loadNamed,
}

func init() { maps.Copy(functions, binaries) }

var (
	// unforeseeable results are read at once, whatever their dtype.
	unforeseeable = strings.Fields("Rand Randn RandInt Permutation Shuffle")

	// These round too, beside the ops whose rows say so.
	roundedFloats    = strings.Fields("Abs Sum Prod Mean Var Std Norm Median Quantile CumSum CumProd AddAt MatMul FFT IFFT RFFT IRFFT Sort TopK Unique WithMode")
	roundedComplexes = strings.Fields("Mul Div Min Max")
)

// rounds reports whether an operation's results of a floating dtype may differ from NumPy's in some bit.
func rounds(name string, t xp.DType) bool {
	isComplex := t >= xp.Complex64
	return slices.Contains(roundedFloats, name) || isComplex && slices.Contains(roundedComplexes, name) ||
		slices.ContainsFunc(table, func(op *kernel.Op) bool { return op.Name == name && (op.ULPs > 0 || isComplex && op.ComplexULPs > 0) })
}

func setInTask(a, value *xp.Array, device int) error {
	return xp.Spawn(func(t *xp.Task) { t.Local(a).Set(value) }, xp.InOut(a), xp.In(value), xp.Place(device)).Wait()
}

func saveNamed(path string, a *xp.Array) error { return xp.SaveAll(path, map[string]*xp.Array{"a": a}) }

func loadNamed(path string, spec ...any) (*xp.Array, error) {
	arrays, err := xp.LoadAll(path, spec...)
	return arrays["a"], err
}
