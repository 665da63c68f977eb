package oracle

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/plan"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func alone(g *generator) []any { return with(g.array()) }

// placed adds a layout to the items of a spec, and most often a dtype.
func (g *generator) placed(shape []int, items ...any) []any {
	if !g.oneIn(3) {
		items = append(items, g.dtype())
	}
	return append(items, g.layout(shape))
}

func (g *generator) spec(shape []int) []any {
	if g.oneIn(4) {
		return with(like(g.array()))
	}
	return g.placed(shape, anys(shape)...)
}

func drawFull(g *generator) []any {
	shape := g.shape(0, 4)
	return g.placed(shape, with(g.operand(shape, g.dtype()), anys(shape)...)...)
}

func drawEye(g *generator) []any {
	shape := []int{g.length(), g.length()}
	return g.placed(shape, anys(shape)...)
}

func drawLinspace(g *generator) []any {
	shape := g.shape(1, 1)
	return g.placed(shape, pick(g, 0, 1, g.Float64()), pick(g, 1, 100, 9*g.Float64()), shape[0])
}

func drawArange(g *generator) []any {
	bounds := []any{g.between(-3, 9), g.between(-3, 40), pick(g, 1, 2, 3, -1, -2, 0)}
	if g.oneIn(2) {
		bounds = []any{g.Float64(), 9 * g.Float64(), pick(g, 0.1, 0.25, 1.5)}
		return append(bounds[:g.between(1, 3)], pick(g, xp.Float32, xp.Float64), split(0).on(g.devices()).source())
	}
	return append(bounds[:g.between(1, 3)], pick(g, xp.Int8, xp.Int32, xp.Int64, xp.Float16, xp.Float64), split(0).on(g.devices()).source())
}

func drawFrom(g *generator) []any {
	if g.oneIn(4) {
		return g.placed(nil, g.number())
	}
	shape := g.shape(1, 4)
	return g.placed(shape, g.values(plan.Size(shape), g.dtype()), shape)
}

func drawFromBlocks(g *generator) []any {
	shape, t := g.shape(1, 3), g.dtype()
	axis, blocks := g.IntN(len(shape)), make([]variable, g.between(1, 3))
	for i := range blocks {
		shape[axis] = g.IntN(4)
		on := g.device()
		blocks[i] = g.emit("From", g.values(plan.Size(shape), t), slices.Clone(shape), t, source{text: fmt.Sprintf("xp.On(%d)", on), value: xp.On(on)})
	}
	return with(blocks, axis)
}

func (g *generator) seeded() source {
	seed := g.Int64N(1000)
	return source{fmt.Sprintf("xp.Seeded(%d)", seed), xp.Seeded(seed), fmt.Sprint("seed ", seed)}
}

// random makes a call twice, on two layouts, which must give the same values.
func random(name string, draw func(*generator) (args []any, shape []int)) func(*generator) []any {
	return func(g *generator) []any {
		args, shape := draw(g)
		args = slices.Clip(append(args, g.seeded()))
		g.emit(name, append(args, g.layout(shape))...)
		return append(args, g.layout(shape))
	}
}

func drawRand(g *generator) ([]any, []int) {
	shape := g.shape(0, 3)
	return append(anys(shape), pick(g, xp.Float16, xp.BFloat16, xp.Float32, xp.Float64)), shape
}

func drawRandInt(g *generator) ([]any, []int) {
	shape := g.shape(1, 3)
	return append([]any{int64(g.between(-5, 2)), int64(g.between(0, 100))}, anys(shape)...), shape
}

func drawWithMode(g *generator) []any {
	m := xp.Mode(g.IntN(int(xp.PartialMax) + 1))
	return with(g.array(), source{text: fmt.Sprintf("xp.Mode(%d)", m), value: m})
}

// drawBlock avoids a contribution, which has no meaning in NumPy.
func drawBlock(g *generator) []any {
	v := g.array()
	if g.arrays[v] == nil || g.arrays[v].Mode() != xp.Replica {
		v = g.emit("Copy", v)
	}
	if g.arrays[v] == nil {
		return with(v, 0)
	}
	return with(v, g.position(len(g.arrays[v].Blocks())))
}

func drawMapBlocks(g *generator) []any {
	v := g.fresh(g.shape(1, 3), g.dtype())
	v = g.emit("Reshard", v, g.uneven(g.shapeOf(v), 0, g.devices()).source())
	return with(v, source{
		text:  `func(_ int, b *xp.Array) *xp.Array { return b.Slice("::-2") }`,
		value: func(_ int, b *xp.Array) *xp.Array { return b.Slice("::-2") },
	})
}

func drawTask(g *generator) []any {
	v := g.array()
	return with(v, g.fresh(g.shapeOf(v), g.dtypeOf(v)), g.IntN(xp.NumDevices()))
}

// drawString avoids BFloat16, which NumPy has no way of its own to print.
func drawString(g *generator) []any {
	v := g.array()
	if g.dtypeOf(v) == xp.BFloat16 {
		v = g.emit("AsType", v, xp.Float32)
	}
	return with(v)
}

func drawAt(g *generator) []any {
	v := g.array()
	args := with(v)
	for _, n := range g.shapeOf(v) {
		args = append(args, g.position(n))
	}
	return args
}

func drawSlice(g *generator) []any {
	v := g.ranked(1, 5)
	shape := g.shapeOf(v)
	count, items := g.between(0, len(shape)), []any{}
	if g.oneIn(4) || count == 0 {
		shape, items = shape[len(shape)-count:], with("...")
	}
	for _, n := range shape[:count] {
		if g.oneIn(10) {
			items = append(items, "None")
		}
		items = append(items, pick[any](g, g.span(n), g.span(n), g.span(n), g.position(n), xp.R(g.IntN(n+1), pick(g, xp.End, -1), g.between(1, 2))))
	}
	if !slices.ContainsFunc(items, func(item any) bool { _, ok := item.(xp.Range); return ok }) && g.oneIn(2) {
		return with(v, strings.ReplaceAll(spellAll(items), `"`, ""))
	}
	return with(v, items...)
}

func drawSet(g *generator) []any {
	v := g.array()
	if len(g.shapeOf(v)) > 0 && g.oneIn(5) {
		shifted := g.emit("Slice", v, pick(g, ":-1", ":0:-1"))
		return with(g.emit("Slice", v, "1:"), pick(g, shifted, g.emit("Add", shifted, shifted)))
	}
	return with(v, g.partner(v))
}

func drawSetWhere(g *generator) []any {
	v := g.array()
	mask := g.mask(v)
	if g.oneIn(2) {
		return with(v, mask, g.partner(g.emit("Filter", v, mask)))
	}
	return with(v, mask, g.operand(nil, g.dtypeOf(v)))
}

// drawPut draws an array, an index and an axis, and values for them if they are written.
func drawPut(g *generator, writes bool) []any {
	v := g.ranked(1, 5)
	axis, before, n, after := g.along(v)
	shape := g.shape(0, 2)
	for plan.Size(slices.Concat(before, shape, after)) > g.largest {
		shape = g.shape(0, 1)
	}
	args := with(v, nil)
	if len(shape) == 1 && g.oneIn(3) {
		args[1] = g.positions(shape[0], n, true)
	} else {
		args[1] = g.index(shape, n)
	}
	if writes {
		args = append(args, g.operand(slices.Concat(before, shape, after), g.dtypeOf(v)))
	}
	if axis == 0 {
		return args
	}
	return append(args, axis)
}

func drawTakeAlong(g *generator) []any {
	v := g.ranked(1, 5)
	axis, before, n, after := g.along(v)
	shape := slices.Concat(before, []int{g.IntN(5)}, after)
	if g.oneIn(3) {
		shape[g.IntN(len(shape))] = pick(g, 1, 1, 2)
	}
	return with(v, g.index(shape, n), axis)
}

func drawTranspose(g *generator) []any {
	v := g.array()
	if g.oneIn(5) {
		return with(v, g.axes(v)...)
	}
	return with(v, anys(g.Perm(len(g.shapeOf(v))))...)
}

func drawSqueeze(g *generator) []any {
	v := g.array()
	args := with(v)
	for axis, n := range g.shapeOf(v) {
		if n == 1 && g.oneIn(2) || g.slip() {
			args = append(args, axis)
		}
	}
	return args
}

func drawBroadcastTo(g *generator) []any {
	v := g.ranked(0, 3)
	shape := slices.Concat([]int{g.IntN(4)}[:g.IntN(2)], g.shapeOf(v))
	for i, n := range shape {
		if n == 1 || g.slip() {
			shape[i] = g.between(1, 4)
		}
	}
	return with(v, anys(shape)...)
}

func drawReshape(g *generator) []any {
	v := g.array()
	left, shape := plan.Size(g.shapeOf(v)), []int{}
	for range g.IntN(4) {
		if n := g.between(1, 7); left%n == 0 || g.slip() {
			left, shape = left/n, append(shape, n)
		}
	}
	return with(v, anys(slices.Insert(shape, g.between(0, len(shape)), pick(g, left, -1)))...)
}

func drawPad(g *generator) []any {
	v := g.ranked(1, 3)
	width := g.between(0, pick(g, 2, 9))
	if g.slip() {
		width = -1
	}
	return append(with(v, width, pick(g, "constant", "edge", "wrap", "reflect")), g.axes(v)...)
}

func drawTile(g *generator) []any {
	args := with(g.ranked(0, 3))
	for range g.between(1, 3) {
		args = append(args, pick(g, 0, 1, 1, 1, 2, 2, 2, 3, 3))
	}
	return args
}

func drawDiag(g *generator) []any {
	v := g.ranked(1, 2)
	if shape := g.shapeOf(v); len(shape) == 1 && shape[0] > 70 {
		v = g.emit("Slice", v, ":70")
	}
	return with(v)
}

func drawConcat(g *generator) []any {
	v := g.ranked(1, 5)
	axis, before, n, after := g.along(v)
	arrays := []variable{v}
	for range g.IntN(4) {
		arrays = append(arrays, g.shaped(slices.Concat(before, []int{pick(g, n, g.IntN(5))}, after), g.dtypeOf(v)))
	}
	return with(arrays, axis)
}

func drawStack(g *generator) []any {
	v := g.array()
	arrays := []variable{v}
	for range g.IntN(3) {
		arrays = append(arrays, g.shaped(g.shapeOf(v), g.dtypeOf(v)))
	}
	if g.slip() {
		arrays = append(arrays, g.array())
	}
	return with(arrays, g.position(len(g.shapeOf(v))+1))
}

func drawBinary(g *generator) []any {
	v := g.array()
	other := g.partner(v)
	return pick(g, with(v, other), with(v, other), with(other, v))
}

// drawPartialSums returns two sums that are laid out alike.
func drawPartialSums(g *generator) []any {
	shape, t := g.shape(1, 3), g.dtype()
	layout, axis := g.layout(shape), g.IntN(len(shape))
	sum := func() variable {
		return g.emit("Sum", g.emit("From", g.values(plan.Size(shape), t), shape, t, layout), axis)
	}
	return with(sum(), sum())
}

func drawClip(g *generator) []any {
	v := g.array()
	args := with(v, g.partner(v), g.partner(v))
	if g.oneIn(3) {
		args[g.between(1, 2)] = nil
	}
	return args
}

func (g *generator) keeping(args []any) []any {
	if g.oneIn(4) {
		return append(args, xp.KeepDims)
	}
	return args
}

func drawReduction(g *generator) []any {
	v := g.array()
	return g.keeping(with(v, g.axes(v)...))
}

func drawAlong(g *generator) []any {
	if g.oneIn(3) {
		return alone(g)
	}
	v := g.ranked(1, 5)
	return with(v, g.axis(v))
}

func drawTopK(g *generator) []any {
	v := g.ranked(1, 5)
	shape := append([]int{1}, g.shapeOf(v)...)
	return with(v, pick(g, g.between(0, shape[len(shape)-1]), g.between(-1, 5)))
}

func drawSearchSorted(g *generator) []any {
	v := g.ranked(1, 1)
	sorted := g.emit("Sort", v)
	return with(sorted, pick(g, any(v), g.operand(g.shape(0, 2), g.dtypeOf(v))))
}

func drawBinCount(g *generator) []any {
	shape, t := g.shape(1, 1), pick(g, xp.Int8, xp.Int32, xp.Int64, xp.Uint8, xp.Uint32, xp.Float32)
	return with(g.place(g.positions(shape[0], pick(g, 2, 9, 100), t <= xp.Int64 && g.oneIn(8)), shape, t), g.between(-1, 20))
}

func drawHistogram(g *generator) []any {
	low := pick(g, 0, -1, -5, 1000, g.NormFloat64())
	return with(g.array(), pick(g, g.length(), 10, 40), low, low+pick(g, 1, 2, 10, 0.3, 5*g.Float64(), 0, -1))
}

func drawMatMul(g *generator) []any {
	a := g.ranked(1, 4)
	shape := append([]int{1}, g.shapeOf(a)...)
	k := shape[len(shape)-1]
	if g.slip() {
		k++
	}
	other := []int{k}
	if !g.oneIn(4) {
		other = slices.Concat(g.narrowed(shape[:max(0, len(shape)-2)]), []int{k, g.length()})
	}
	if plan.Size(other) > 4*g.largest {
		other = []int{k}
	}
	args := with(a, g.shaped(other, g.dtypeOf(a)))
	if g.oneIn(4) {
		return append(args, pick(g, split(0), spelled{"xp.Replicated()", xp.Replicated()}).on(g.devices()).source())
	}
	return args
}

// file saves an array, and returns the arguments that load it.
func file(save string, extensions ...string) func(*generator) []any {
	return func(g *generator) []any {
		v, extension := g.array(), pick(g, extensions...)
		path := filepath.Join(g.folder, fmt.Sprint(len(g.steps), extension))
		if g.emit(save, path, v); g.crash != "" || len(g.trace) == 0 || g.trace[len(g.trace)-1].Error != "" {
			return with(filepath.Join(g.folder, "missing"+extension))
		}
		if strings.HasSuffix(extension, "sv") {
			return with(path, split(g.IntN(2)).on(g.devices()).source())
		}
		return with(path, g.layout(g.shapeOf(v)))
	}
}
