package xarray_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/internal/intmath"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func indexWith(index []int, axis, at int) []int {
	index = slices.Clone(index)
	index[axis] = at
	return index
}

func wrapAround(i, n int) int { return (i%n + n) % n }

// drawShapeOperand returns any view with some axes, at times a broadcast one, with copies and stale homes.
func drawShapeOperand(t *rapid.T, shape []int) model {
	base := drawArray(t, shape, -9, 9)
	w := world{[]model{base}}
	for range rapid.IntRange(0, 2).Draw(t, "calls by hand") {
		w.byHand(t)
	}
	if rapid.Bool().Draw(t, "as it is") && len(shape) > 0 {
		return base
	}
	a := drawView(t, base)
	if len(a.shape) == 0 || len(a.shape) < 3 && rapid.IntRange(0, 4).Draw(t, "broadcast") == 4 {
		wide := append([]int{rapid.IntRange(0, 4).Draw(t, "repeats")}, a.shape...)
		return a.view(a.BroadcastTo(wide...), wide, func(i []int) []int { return i })
	}
	return a
}

func drawShapeAxis(t *rapid.T, rank int) (axis, given int) {
	given = rapid.IntRange(-rank, rank-1).Draw(t, "axis")
	return wrapAround(given, rank), given
}

// rearranges checks that f copies the cells that source names, where nil is a zero, and that a device
// gets each that it lacks exactly once.
func rearranges(t *rapid.T, f func() *xp.Array, shape []int, source func(index []int) *cell) *xp.Array {
	var got *xp.Array
	s := xp.Measure(func() { got = f() })
	same(t, "shape", got.Shape(), shape)
	needed := map[*cell]map[int]bool{}
	result := newModel(got, shape, func([]int) int { return 0 })
	for n, index := range indices(shape) {
		if c := source(index); c != nil {
			if result.cells[n].value = c.value; needed[c] == nil {
				needed[c] = map[int]bool{}
			}
			for device := range result.cells[n].homes {
				needed[c][device] = true
			}
		}
	}
	want := int64(0)
	for c, devices := range needed {
		want += fetch(c, devices, false)
	}
	moves(t, s, want)
	everyBlockHolds(t, result)
	return got
}

// everyBlockHolds checks the values, those of replicas too.
func everyBlockHolds(t *rapid.T, m model) {
	m.check(t)
	for device := xp.Host; device < xp.NumDevices(); device++ {
		if slices.ContainsFunc(m.Blocks(), func(b xp.Block) bool { return b.Device == device }) {
			same(t, "a device's values", m.Reshard(xp.On(device)).Ints(), m.values())
		}
	}
}

func TestNewViewsShowTheElementsThatNumPysDo(t *testing.T) {
	holds(t, func(t *rapid.T) {
		a := drawShapeOperand(t, drawShape(t))
		axis, given := drawShapeAxis(t, len(a.shape))
		flipped := a.view(a.Flip(given), a.shape, func(i []int) []int { return indexWith(i, axis, a.shape[axis]-1-i[axis]) })
		flipped.check(t)
		backwards := a.values()
		slices.Reverse(backwards)
		same(t, "all axes flipped", a.Flip().Flatten().Ints(), backwards)
		axis, given = drawShapeAxis(t, len(a.shape)+1)
		expanded := model{flipped.ExpandDims(given), slices.Insert(slices.Clone(a.shape), axis, 1), flipped.cells}
		expanded.check(t)
		model{expanded.Squeeze(given), a.shape, flipped.cells}.check(t)
		model{expanded.Squeeze(), slices.DeleteFunc(slices.Clone(a.shape), func(n int) bool { return n == 1 }), flipped.cells}.check(t)
		wide := indexWith(expanded.shape, axis, rapid.IntRange(0, 3).Draw(t, "stretched"))
		rearranges(t, func() *xp.Array { return expanded.BroadcastTo(wide...).Reshard(drawLayout(t, wide)) }, wide, expanded.at)
	})
}

func TestRollMovesOnlyWhatADeviceLacks(t *testing.T) {
	holds(t, func(t *rapid.T) {
		a, shift := drawShapeOperand(t, drawShape(t)), rapid.IntRange(-30, 30).Draw(t, "shift")
		axis, given := drawShapeAxis(t, len(a.shape))
		rolled := rearranges(t, func() *xp.Array { return a.Roll(shift, given) }, a.shape, func(i []int) *cell {
			return a.at(indexWith(i, axis, wrapAround(i[axis]-shift, a.shape[axis])))
		})
		same(t, "blocks", where(rolled), where(a.Array))
	})
}

// padSources gives each mode's index of the operand for i, which counts from the operand's start; -1 for a zero.
var padSources = map[string]func(i, n int) int{
	"constant": func(int, int) int { return -1 },
	"edge":     func(i, n int) int { return min(max(i, 0), n-1) },
	"wrap":     wrapAround,
	"reflect": func(i, n int) int {
		i = wrapAround(i, max(2*n-2, 1))
		return min(i, 2*n-2-i)
	},
}

func TestPadMovesOnlyWhatADeviceLacks(t *testing.T) {
	holds(t, func(t *rapid.T) {
		a, mode := drawShapeOperand(t, drawShape(t)), rapid.SampledFrom([]string{"reflect", "wrap", "edge", "constant"}).Draw(t, "mode")
		axes := rapid.Permutation(intmath.Counting(len(a.shape))).Draw(t, "axes")[:rapid.IntRange(1, len(a.shape)).Draw(t, "padded")]
		width, shape := rapid.IntRange(0, []int{0, 30, 7, 2}[len(axes)]).Draw(t, "width"), slices.Clone(a.shape)
		for _, axis := range axes {
			if shape[axis] += 2 * width; a.shape[axis] == 0 {
				mode = "constant"
			}
		}
		rearranges(t, func() *xp.Array { return a.Pad(width, mode, axes...) }, shape, func(i []int) *cell {
			for _, axis := range axes {
				if i[axis] -= width; i[axis] < 0 || i[axis] >= a.shape[axis] {
					i[axis] = padSources[mode](i[axis], a.shape[axis])
				}
			}
			if slices.Contains(i, -1) {
				return nil
			}
			return a.at(i)
		})
	})
}

func TestTileMovesOnlyWhatADeviceLacks(t *testing.T) {
	holds(t, func(t *rapid.T) {
		a := drawShapeOperand(t, drawShape(t))
		most := min(14, 2+60/(1+len(a.cells)))
		repeats := rapid.SliceOfN(rapid.IntRange(0, most), 0, 3).Draw(t, "repeats")
		shape := append(slices.Repeat([]int{1}, max(0, len(repeats)-len(a.shape))), a.shape...)
		for i, times := range repeats {
			shape[len(shape)-len(repeats)+i] *= times
		}
		if size(shape) > 3000 {
			t.Skip("too large for brute force")
		}
		rearranges(t, func() *xp.Array { return a.Tile(repeats...) }, shape, func(i []int) *cell {
			i = i[len(i)-len(a.shape):]
			for axis, length := range a.shape {
				i[axis] %= length
			}
			return a.at(i)
		})
	})
}

func TestConcatAndStackMoveOnlyWhatADeviceLacks(t *testing.T) {
	holds(t, func(t *rapid.T) {
		a := drawShapeOperand(t, drawShape(t))
		axis, given := drawShapeAxis(t, len(a.shape))
		b := drawArray(t, indexWith(a.shape, axis, rapid.IntRange(0, 9).Draw(t, "length")), -9, 9)
		shape := indexWith(a.shape, axis, 2*a.shape[axis]+b.shape[axis])
		joined := rearranges(t, func() *xp.Array { return xp.Concat([]*xp.Array{a.Array, b.Array, a.Array}, given) }, shape, func(i []int) *cell {
			if i[axis] %= a.shape[axis] + b.shape[axis]; i[axis] < a.shape[axis] {
				return a.at(i)
			}
			return b.at(indexWith(i, axis, i[axis]-a.shape[axis]))
		})
		mixed := xp.Concat([]*xp.Array{a.Array, b.AsType(xp.Int8), a.AsType(xp.Float32)}, given)
		same(t, "the promoted dtype", mixed.DType(), xp.Float64)
		same(t, "the promoted values", mixed.Ints(), joined.Ints())
		layers := []model{drawArray(t, b.shape, -9, 9), drawArray(t, b.shape, -9, 9)}
		axis, given = drawShapeAxis(t, len(b.shape)+1)
		stack := func() *xp.Array { return xp.Stack([]*xp.Array{layers[0].Array, layers[1].Array}, given) }
		rearranges(t, stack, slices.Insert(slices.Clone(b.shape), axis, 2), func(i []int) *cell {
			return layers[i[axis]].at(slices.Concat(i[:axis], i[axis+1:]))
		})
	})
}

func TestDiagonalsAndTrianglesMatchBruteForce(t *testing.T) {
	holds(t, func(t *rapid.T) {
		a, k := drawShapeOperand(t, drawShape(t)), rapid.IntRange(-5, 5).Draw(t, "diagonal")
		shape := a.shape
		if len(shape) == 2 {
			diagonal := newModel(a.Diag(), []int{min(shape[0], shape[1])}, func(i []int) int { return a.at([]int{i[0], i[0]}).value })
			everyBlockHolds(t, diagonal)
		}
		if len(shape) == 1 {
			shape = []int{shape[0], shape[0]}
		}
		keeps := func(got *xp.Array, keep func(above int) bool) {
			newModel(got, shape, func(i []int) int {
				if keep(i[len(i)-1] - i[len(i)-2]) {
					return a.at(i).value
				}
				return 0
			}).check(t)
		}
		keeps(a.Tril(k), func(above int) bool { return above <= k })
		keeps(a.Triu(k), func(above int) bool { return above >= k })
		if len(a.shape) == 1 {
			keeps(a.Diag(), func(above int) bool { return above == 0 })
		}
	})
}

func TestMapBlocksRunsOnEachBlocksDevice(t *testing.T) {
	holds(t, func(t *rapid.T) {
		a := drawShapeOperand(t, drawShape(t))
		blocks, calls := a.Blocks(), 0
		got := a.MapBlocks(func(i int, block *xp.Array) *xp.Array {
			same(t, "the block's number", i, calls)
			calls++
			doubled := block.Mul(2)
			same(t, "the block", where(doubled), where(xp.Zeros(blocks[i].Shape, xp.On(blocks[i].Device))))
			return doubled
		})
		same(t, "calls", calls, len(blocks))
		same(t, "blocks", where(got), where(a.Array))
		everyBlockHolds(t, newModel(got, a.shape, func(i []int) int { return 2 * a.at(i).value }))
	})
}

func TestTakeAlongMatchesBruteForce(t *testing.T) {
	holds(t, func(t *rapid.T) {
		a := drawShapeOperand(t, drawShape(t))
		axis, given := drawShapeAxis(t, len(a.shape))
		n, shape := a.shape[axis], indexWith(a.shape, axis, rapid.IntRange(0, min(6, 6*a.shape[axis])).Draw(t, "picks"))
		own := slices.Clone(shape)
		for other, length := range a.shape {
			if other != axis && length == 1 {
				shape[other], own[other] = 3, 3
			} else if other != axis && rapid.IntRange(0, 4).Draw(t, "stretched") == 4 {
				own[other] = 1
			}
		}
		index := drawArray(t, own, -n, max(n-1, 0))
		everyBlockHolds(t, newModel(a.TakeAlong(index.Array, given), shape, func(i []int) int {
			return a.at(indexWith(i, axis, wrapAround(index.at(i).value, n))).value
		}))
	})
}

func TestNonzeroListsIndicesInRowMajorOrder(t *testing.T) {
	holds(t, func(t *rapid.T) {
		a := drawShapeOperand(t, drawShape(t))
		found := a.Nonzero()
		same(t, "arrays", len(found), len(a.shape))
		for axis, along := range found {
			want := []int{}
			for _, i := range indices(a.shape) {
				if a.at(i).value != 0 {
					want = append(want, i[axis])
				}
			}
			same(t, "indices", along.Ints(), want)
		}
	})
}
