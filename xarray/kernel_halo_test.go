package xarray_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// These kernels get a thread for each element that they may write, and the length of a row. Each writes a sum of elements of in, with positive weights.
var stencils = map[string]func(i int, out, in []int, w int){
	"saxpy": func(i int, out, in []int, w int) { out[i] += w * in[i] },
	"reversed": func(i int, out, in []int, w int) {
		out[len(out)-1-i] = in[len(in)-1-i]
	},
	"three points": func(i int, out, in []int, w int) {
		if i > 0 && i < len(in)-1 {
			out[i] = in[i-1] + 2*in[i+1]
		}
	},
	"shifted": func(i int, out, in []int, w int) {
		if i+2 < len(in) {
			out[i+1] = in[i] + 2*in[i+1] + 3*in[i+2]
		}
	},
	"a ring": func(i int, out, in []int, w int) { out[i] = in[(i+1)%len(in)] + 2*in[(i+len(in)-1)%len(in)] },
	"five flat points": func(i int, out, in []int, w int) {
		if i >= w && i < len(in)-w {
			out[i] = in[i-w] + 2*in[i-1] + 3*in[i+1] + 4*in[i+w]
		}
	},
	"five points": func(i int, out, in []int, w int) {
		if y, x := i/w, i%w; y > 0 && y < len(in)/w-1 && x > 0 && x < w-1 {
			out[i] = in[i-w] + 2*in[i-1] + 3*in[i+1] + 4*in[i+w]
		}
	},
	"only the interior": func(i int, out, in []int, w int) {
		at := (i/(w-2)+1)*w + i%(w-2) + 1
		out[at] = in[at-w] + 2*in[at-1] + 3*in[at+1] + 4*in[at+w]
	},
	"a torus": func(i int, out, in []int, w int) {
		y, x, h := i/w, i%w, len(in)/w
		out[i] = in[(y+1)%h*w+x] + 2*in[y*w+(x+w-1)%w]
	},
	"nine points": func(i int, out, in []int, w int) {
		for y := i/w - 1; y <= i/w+1; y++ {
			for x := i%w - 1; x <= i%w+1; x++ {
				if y >= 0 && y < len(in)/w && x >= 0 && x < w {
					out[i] += in[y*w+x]
				}
			}
		}
	},
}

// owners returns the devices that hold each element.
func owners(a *xp.Array) [][]int {
	numbers, all := xp.Arange(a.Size(), xp.On(0)).Reshape(a.Shape()...), make([][]int, a.Size())
	for _, b := range a.Blocks() {
		for _, n := range numbers.Slice(b.Index).Ints() {
			all[n] = append(all[n], b.Device)
		}
	}
	return all
}

// lacking counts what the device of each element of out lacks of the elements of in that run adds to it.
func lacking(out, in *xp.Array, run func(out, in []int)) (elements int64) {
	writers, holders := owners(out), owners(in)
	for j := range holders {
		outs, ins, devices := make([]int, len(writers)), make([]int, len(holders)), map[int]bool{}
		ins[j] = 1
		run(outs, ins)
		for k, sum := range outs {
			if sum != 0 && !slices.Contains(holders[j], writers[k][0]) {
				devices[writers[k][0]] = true
			}
		}
		elements += int64(len(devices))
	}
	return elements
}

// inRuns reports whether each device has one run of the elements. The halos of those are whole rows, with ends that no thread reads.
func inRuns(a *xp.Array) bool {
	devices := slices.Compact(slices.Concat(owners(a)...))
	return len(devices) == len(slices.Compact(slices.Sorted(slices.Values(devices))))
}

// drawPartition returns a layout in which each element has one home.
func drawPartition(t *rapid.T, shape []int) xp.Layout {
	axes, devices := rapid.Permutation([]int{0, 1, 2}[:len(shape)]).Draw(t, "axes"), rapid.Permutation([]int{0, 1, 2, 3, 4, 5}[:xp.NumDevices()]).Draw(t, "devices")
	return rapid.SampledFrom([]xp.Layout{
		xp.Split(axes[0]), xp.Split(axes...), xp.Pencil(axes[:min(2, len(axes))]...), xp.Cyclic(axes[0], 1), xp.Cyclic(axes[0], 2), xp.Cyclic(axes[0], 3),
	}).Draw(t, "layout").On(devices...).Order(rapid.Permutation(axes).Draw(t, "order")...)
}

func TestForMovesOnlyWhatTheOwnersOfItsResultsLack(t *testing.T) {
	names := slices.Sorted(maps.Keys(stencils))
	onEachMachine(t, func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			axes := rapid.IntRange(1, 3).Draw(t, "number of axes")
			shape := rapid.SliceOfN(rapid.IntRange(3, []int{70, 20, 7}[axes-1]), axes, axes).Draw(t, "shape")
			layout, n, w := drawPartition(t, shape), size(shape), shape[axes-1]
			for _, name := range rapid.Permutation(names).Draw(t, "kernels")[:3] {
				f, threads := stencils[name], n
				if name == "only the interior" {
					threads = max(n/w-2, 0) * (w - 2)
				}
				outs, ins := tabulate(n, func(i int) int { return -i }), tabulate(n, func(i int) int { return i * i })
				out, in := xp.From(outs, shape, layout), xp.From(ins, shape, layout)
				run := func(out, in []int) { sequentially(threads, func(i int) { f(i, out, in, w) }) }
				moved := xp.Measure(func() { xp.For(threads, f, out, in, w) }).Moved
				run(outs, ins)
				same(t, name, out.Ints(), outs)
				if least := 8 * lacking(out, in, run); moved > least && !inRuns(out) {
					t.Fatalf("%s on %s moved %d bytes, where the owners lack %d", name, where(out), moved, least)
				}
			}
		})
	})
}

func TestForAgreesWithALoopOnViewsOfArraysThatLieAlike(t *testing.T) {
	kernels := slices.Clone(raceFree)
	for _, name := range slices.Sorted(maps.Keys(stencils)) {
		kernels = append(kernels, stencils[name])
	}
	onEachMachine(t, func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			shape := rapid.SliceOfN(rapid.IntRange(2, 16), 1, 2).Draw(t, "shape")
			layout, numbered := drawLayout(t, shape), func(index []int) int { return index[0]*3 + index[len(index)-1] }
			bases := [2]model{}
			for i := range bases {
				bases[i] = newModel(xp.Zeros(shape, xp.Int64, layout), shape, numbered)
				bases[i].Set(xp.From(bases[i].values(), shape))
				disturb(t, bases[i])
			}
			out, in := bases[0], bases[1]
			if rapid.Bool().Draw(t, "views") {
				out = drawSlice(t, out, tabulate(len(shape), func(axis int) int { return max(1, shape[axis]-rapid.IntRange(0, 3).Draw(t, "shorter")) }))
				in = drawSlice(t, in, out.shape)
			}
			f, k := kernels[rapid.Uint().Draw(t, "kernel")*2654435761>>8%uint(len(kernels))], min(out.shape[len(shape)-1], 9)
			launchBesideALoop(t, f, out, in, k)
			checkEveryCopy(t, bases[0])
			checkEveryCopy(t, bases[1])
		})
	})
}

func TestAStencilMovesTheEdgesOfColumnsAndTiles(t *testing.T) {
	const h, w = 60, 280
	for _, c := range []struct {
		layout   xp.Layout
		elements int64
	}{
		{xp.Split(1), 6 * (h - 2)},
		{xp.Split(0, 1), 2*(h-2) + 2*(w-2)},
		{xp.Cyclic(1, 28), 18 * (h - 2)},
		{xp.Cyclic(0, 10), 10 * (w - 2)},
	} {
		in, out := xp.Rand(h, w, xp.Float32, xp.Seeded(1), c.layout).Eval(), xp.Zeros(h, w, xp.Float32, c.layout).Eval()
		launch := func() { xp.For(h*w, laplace, out, in, w) }
		s, want, values := xp.Measure(launch), make([]float32, h*w), in.Float32s()
		sequentially(h*w, func(i int) { laplace(i, want, values, w) })
		same(t, "equal", slices.Equal(out.Float32s(), want), true)
		prints(t, fmt.Sprint(4*c.elements, " halo of For 0"), s.Moved, reasons(s), s.Overhead)
		same(t, "bytes of a second launch", xp.Measure(launch).Moved, 0)
	}
}

func TestBlocksThatAreNoRunsAreUsedWhereTheyLie(t *testing.T) {
	const w = 512
	on(t, 4, 1<<20+1<<17) // two blocks of 512 KiB, and room for no third
	for _, layout := range []xp.Layout{xp.Split(1), xp.Split(0, 1).Order(1, 0), xp.Cyclic(0, 1), xp.Cyclic(1, 1)} {
		x, y := xp.Full(3, w, w, layout).Eval(), xp.Ones(w, w, xp.Int64, layout).Eval()
		s := xp.Measure(func() { xp.For(w*w, stencils["saxpy"], y, x, 2) })
		prints(t, "0 4 true", s.Moved, s.Kernels, slices.Equal(y.Ints(), slices.Repeat([]int{7}, w*w)))
	}
}

// transposeTiles gives each team a square of side by side elements, in rows of w.
func transposeTiles(t xp.Team, out, in []int, w, side int) {
	tile, y, x := t.Int64s(t.Size()), t.Rank()/side, t.Rank()%side
	at := (t.LeagueRank()/(w/side)*side+y)*w + t.LeagueRank()%(w/side)*side + x
	tile[x*side+y] = int64(in[at])
	t.Barrier()
	out[at] = int(tile[t.Rank()])
}

func TestTeamsRunWhereTheirElementsLie(t *testing.T) {
	const h, w, side = 32, 64, 4
	ins := tabulate(h*w, func(i int) int { return i * i })
	for _, layout := range []xp.Layout{xp.Split(1), xp.Split(0, 1), xp.Cyclic(0, 4), xp.Cyclic(1, 16)} {
		in, out := xp.From(ins, []int{h, w}, layout), xp.Zeros(h, w, xp.Int64, layout).Eval()
		s := xp.Measure(func() {
			xp.Teams(xp.Policy{League: h * w / side / side, Size: side * side, Scratch: 8 * side * side}, transposeTiles, out, in, w, side)
		})
		same(t, "tiles", out.Ints(), tabulate(h*w, func(i int) int { return ins[i+(i%side-i/w%side)*(w-1)] }))
		same(t, "bytes for tiles", s.Moved, 0)

		smooth := func(out, in []int) {
			padded := slices.Concat([]int{0}, in, []int{0})
			for i := range out {
				out[i] = padded[i] + padded[i+2]
			}
		}
		want, out := make([]int, h*w), xp.Zeros(h, w, xp.Int64, layout).Eval()
		s = xp.Measure(func() { xp.Teams(xp.Policy{League: h * w / 8, Size: 8, Scratch: 8 * 10}, smoothTile, out, in, 1) })
		smooth(want, ins)
		same(t, "runs", out.Ints(), want)
		same(t, "bytes for runs", s.Moved, 8*lacking(out, in, smooth))
	}
}

func TestOnlySumsLeaveTheDevicesOfACyclicArray(t *testing.T) {
	in, sum := xp.Arange(1000, xp.Cyclic(0, 7)).Eval(), xp.Zeros(1, xp.Int64, xp.On(0)).Eval()
	s := xp.Measure(func() { xp.For(1000, func(i int, sum, in []int) { xp.AtomicAdd(sum, 0, in[i]) }, sum, in) })
	prints(t, "[499500] 24 atomic adds of For", sum.Ints(), s.Moved, reasons(s))
}

func TestAFaultAmongInterleavedThreadsNamesTheLowest(t *testing.T) {
	for _, layout := range []xp.Layout{xp.Split(1), xp.Split(0, 1), xp.Cyclic(1, 1), xp.Cyclic(1, 2)} {
		in, out := xp.Ones(6, 12, xp.Int64, layout).Eval(), xp.Zeros(6, 12, xp.Int64, layout).Eval()
		in.Slice("1:, -1").Set(80)
		in.Slice("2:, 0").Set(90)
		s := xp.Measure(func() {
			refuses(t, func() {
				xp.For(72, func(i int, out, in []int) { out[i] = [2]int{4, 5}[in[i]] }, out, in)
			}, "[80]: index out of range with length 2, in thread 23")
			refuses(t, func() { xp.For(72, func(i int, out []int) { out[i+2] = 1 }, out) }, "out[72]: index out of range with length 72, in thread 70")
		})
		same(t, "bytes", s.Moved, 0)
		same(t, "out", out.Ints(), make([]int, 72))
	}
}

func TestAFaultEndsTheEndlessThreadsAboveIt(t *testing.T) {
	out := xp.Zeros(16, xp.Int64, xp.Cyclic(0, 1))
	refuses(t, func() {
		xp.For(16, func(i int, out []int) {
			for out[i] = 1 / (i - 1); i == 4 && out[i] != 1; {
				out[i] += 2
			}
		}, out)
	}, "thread 1")
}

func TestNewLengthsAndNumbersCompileNothingOnColumns(t *testing.T) {
	for i, w := range []int{16, 23, 40} {
		in, out := xp.Ones(9, w, xp.Int64, xp.Split(1)).Eval(), xp.Zeros(9, w, xp.Int64, xp.Split(1)).Eval()
		if s := xp.Measure(func() { xp.For(9*w, stencils["saxpy"], out, in, w) }); i > 0 {
			same(t, "compilations", s.Compiles, 0)
		}
	}
}
