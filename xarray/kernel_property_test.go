package xarray_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/internal/algo/launch"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// These kernels have no race, whatever the lengths and k from 0 to 9. Each gets a thread for each element of out.
var raceFree = []func(i int, out, in []int, k int){
	func(i int, out, in []int, k int) { out[i] = i + k },
	func(i int, out, in []int, k int) {
		if i >= k && i+1 < len(in) {
			out[i] += in[i-k] - 2*in[i+1]
		}
	},
	func(i int, out, in []int, k int) {
		if len(in) > 0 {
			out[len(out)-1-i] = in[(i+k)%len(in)]
		}
	},
	func(i int, out, in []int, k int) { out[(i+k)%len(out)] -= i },
	func(i int, out, in []int, k int) { // in place, from the elements that no thread writes
		if i%2 == 1 && i+1 < len(out) {
			out[i] = out[i-1] + out[i+1]
		}
	},
	func(i int, out, in []int, k int) {
		for _, x := range in {
			out[i] += x * (i + k)
		}
	},
	func(i int, out, in []int, k int) { // a transposition
		if w := k + 1; i < len(out)/w*w {
			out[i%w*(len(out)/w)+i/w] = i % 3
		}
	},
	func(i int, out, in []int, k int) { // a scatter and a gather that the data decide
		if len(in) > 0 {
			out[(i+in[0])%len(out)] = in[in[i%len(in)]%len(in)]
		}
	},
	func(i int, out, in []int, k int) { xp.AtomicAdd(out, i%min(k+1, len(out)), i) },
	func(i int, out, in []int, k int) {
		if i < len(in) {
			xp.AtomicAdd(out, in[i]%len(out), k)
		}
	},
	func(i int, out, in []int, k int) { // adds beside writes
		if xp.AtomicAdd(out, 0, 1); i > 0 {
			out[i] = k
		}
	},
	func(i int, out, in []int, k int) { // adds among writes
		if i%2 == 1 {
			out[i] += k
		} else {
			xp.AtomicAdd(out, i*k%len(out)/2*2, 1)
		}
	},
	func(i int, out, in []int, k int) { // a loop with no proven bound
		for n := i + k + 1; n != 1; out[i]++ {
			if n%2 == 0 {
				n /= 2
			} else {
				n = 3*n + 1
			}
		}
	},
	func(i int, out, in []int, k int) { // both are written
		if out[i] = k; i < len(in) {
			out[i], in[i] = in[i], i
		}
	},
	func(i int, out, in []int, k int) { out[i] = in[i] / k }, // which may fault
	func(i int, out, in []int, k int) { // clamped neighbours, of which a loop's condition reads one
		for out[i] = 0; len(in) > 0 && out[i] < 3 && out[i] < in[min(i+k, len(in)-1)]; {
			out[i] += 1 + in[max(min(i, len(in))-1, 0)]%2
		}
	},
	func(i int, out, in []int, k int) { // a run of elements to a thread, backwards
		for j := i * k; j < min(i*k+k, len(out), len(in)); j++ {
			out[len(out)-1-j] += in[j]
		}
	},
}

// drawRaceFree scrambles its number, since rapid prefers small ones.
func drawRaceFree(t *rapid.T) func(i int, out, in []int, k int) {
	return raceFree[rapid.Uint().Draw(t, "kernel")*2654435761>>8%uint(len(raceFree))]
}

// splitEagerly has the smallest block split into an interior and edges, in half of the runs.
func splitEagerly(t *rapid.T) {
	usual := launch.MinInterior
	t.Cleanup(func() { launch.MinInterior = usual })
	if rapid.Bool().Draw(t, "split") {
		launch.MinInterior = 0
	}
}

// sequentially runs a kernel on Go slices, and returns the first thread that panics, or -1.
func sequentially(n int, thread func(i int)) (failed int) {
	defer func() { _ = recover() }()
	for failed = range n {
		thread(failed)
	}
	return -1
}

func (m model) set(values []int) {
	for i, c := range m.cells {
		c.value = values[i]
	}
}

func drawKernelArray(t *rapid.T) model {
	shape := drawShape(t)
	if rapid.Bool().Draw(t, "rows") { // for which the blocks themselves are windows
		values := rapid.SliceOfN(rapid.IntRange(0, 50), size(shape), size(shape)).Draw(t, "values")
		next := -1
		return newModel(xp.From(values, shape), shape, func([]int) int { next++; return values[next] })
	}
	return drawArray(t, shape, 0, 50)
}

// disturb leaves copies of an array, or its only valid elements, on some device.
func disturb(t *rapid.T, m model) {
	on := rapid.IntRange(0, xp.NumDevices()-1).Draw(t, "device")
	switch part := drawView(t, m); rapid.IntRange(0, 5).Draw(t, "disturbance") {
	case 3:
		part.Fetch(on)
	case 4:
		part.Acquire(on)
	case 5:
		part.Evict(on)
	}
}

func TestForAgreesWithALoopOnEveryLayoutAndView(t *testing.T) {
	onEachMachine(t, func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			splitEagerly(t)
			bases := []model{drawKernelArray(t), drawKernelArray(t)}
			for range 4 {
				disturb(t, bases[0])
				disturb(t, bases[1])
				out, in := drawView(t, bases[0]), drawView(t, bases[1])
				in.Set(xp.Abs(in.Array).Mod(50))
				in.set(tabulate(len(in.cells), func(i int) int { return max(in.cells[i].value, -in.cells[i].value) % 50 }))
				f, k := drawRaceFree(t), rapid.IntRange(0, 9).Draw(t, "k")
				before, reader := bases[0].values(), (*xp.Array)(nil)
				if rapid.Bool().Draw(t, "reader") {
					reader = bases[0].Add(0)
				}
				launchBesideALoop(t, f, out, in, k)
				checkEveryCopy(t, bases[0])
				checkEveryCopy(t, bases[1])
				if reader != nil {
					same(t, "an earlier reader", reader.Ints(), before)
				}
				bases[0], bases[1] = bases[1], bases[0]
			}
		})
	})
}

// perhapsInATask calls f with two arrays, or else in a task, where each may be its local view.
func perhapsInATask(t *rapid.T, a, b *xp.Array, f func(a, b *xp.Array)) (err error) {
	locals := rapid.IntRange(-3, 3).Draw(t, "local views")
	if locals <= 0 {
		return xp.Try(func() { f(a, b) })
	}
	same(t, "the task's failure", xp.Spawn(func(task *xp.Task) {
		views := [...][2]*xp.Array{{a, b}, {task.Local(a), task.Local(b)}}
		err = xp.Try(func() { f(views[locals&1][0], views[locals>>1][1]) })
	}, xp.InOut(a, b), xp.Place(rapid.IntRange(0, xp.NumDevices()-1).Draw(t, "task's device"))).Wait(), nil)
	return err
}

// checkEveryCopy reads an array as it lies, and then as some device sees it.
func checkEveryCopy(t *rapid.T, m model) {
	m.check(t)
	on := rapid.IntRange(0, xp.NumDevices()-1).Draw(t, "reader's device")
	same(t, "the values on a device", m.Reshard(xp.On(on)).Ints(), m.values())
}

func swapAndAdd(i int, a, b []int) {
	if i < len(b) {
		a[i], b[i] = b[i], a[i]+1
	}
}

func TestTwoViewsOfOneArrayAreBothWritten(t *testing.T) {
	swap := func(t *rapid.T, n int, a, b *xp.Array) {
		same(t, "the error", perhapsInATask(t, a, b, func(a, b *xp.Array) { xp.For(n, swapAndAdd, a, b) }), nil)
	}
	onEachMachine(t, func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			splitEagerly(t)
			n := rapid.IntRange(2, 20).Draw(t, "length")
			m := drawArray(t, []int{n}, 0, 50)
			disturb(t, m)
			before, reader := m.values(), m.Neg().Neg()
			want, half := slices.Clone(before), n/2
			if rapid.Bool().Draw(t, "interleaved") {
				swap(t, (n+1)/2, m.Slice("::2"), m.Slice("1::2"))
				for i := range half {
					want[2*i], want[2*i+1] = before[2*i+1], before[2*i]+1
				}
			} else { // the first view has the second within it
				swap(t, half, m.Array, m.Slice(xp.Range{Start: n - half, Stop: n, Step: 1}))
				sequentially(half, func(i int) { swapAndAdd(i, want, want[n-half:]) })
			}
			m.set(want)
			checkEveryCopy(t, m)
			same(t, "an earlier reader", reader.Ints(), before)
		})
	})
}

// smoothTile adds in[i-k] and in[i+k] to out[i], by way of scratch.
func smoothTile(t xp.Team, out, in []int, k int) {
	tile, first := t.Int64s(t.Size()+2*k), t.LeagueRank()*t.Size()
	for j := t.Rank(); j < len(tile); j += t.Size() {
		if tile[j] = 0; first+j-k >= 0 && first+j-k < len(in) {
			tile[j] = int64(in[first+j-k])
		}
	}
	t.Barrier()
	if i := first + t.Rank(); i < len(out) {
		out[i] += int(tile[t.Rank()] + tile[t.Rank()+2*k])
	}
}

func TestTeamsAgreeWithALoopOnEveryLayoutAndView(t *testing.T) {
	onEachMachine(t, func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			splitEagerly(t)
			base := drawKernelArray(t)
			out, in := drawView(t, base), drawShapeOperand(t, drawShape(t))
			disturb(t, base)
			team, k := rapid.IntRange(1, 9).Draw(t, "team size"), rapid.IntRange(0, 3).Draw(t, "k")
			outs := out.values()
			padded := slices.Concat(make([]int, k), in.values(), make([]int, len(outs)+k))
			xp.Teams(xp.Policy{League: len(outs)/team + 1, Size: team, Scratch: 8 * (team + 2*k)}, smoothTile, out.Array, in.Array, k)
			out.set(tabulate(len(outs), func(i int) int { return outs[i] + padded[i] + padded[i+2*k] }))
			checkEveryCopy(t, base)
		})
	})
}

func TestMapAgreesWithALoopOnEveryLayoutAndView(t *testing.T) {
	functions := []func(x, y, k int) int{
		func(x, y, k int) int { return x*k - y>>1 },
		func(x, y, k int) int { return (x + y) % k },
		func(x, y, k int) int { return x / (y - k) },
	}
	onEachMachine(t, func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			x := drawView(t, drawKernelArray(t))
			y := drawArray(t, x.shape[rapid.IntRange(0, len(x.shape)).Draw(t, "broadcast axes"):], 0, 50)
			f, k := rapid.SampledFrom(functions).Draw(t, "f"), rapid.IntRange(0, 70).Draw(t, "k")
			var ys []int
			for _, index := range indices(x.shape) {
				ys = append(ys, y.at(index).value)
			}
			want := x.values()
			failed := sequentially(len(want), func(i int) { want[i] = -f(want[i], ys[i]+1, k) })
			var got []int
			err := xp.Try(func() { got = xp.Map(f, x.Array, y.Add(1), k).Neg().Ints() })
			if same(t, "the thread at fault", threadOf(err), failed); failed < 0 {
				same(t, "values", got, want)
			}
		})
	})
}

// launchBesideALoop runs a kernel on the arrays and on their models, which must fail in the same thread or not at all.
func launchBesideALoop(t *rapid.T, f func(i int, out, in []int, k int), out, in model, k int) {
	outs, ins := out.values(), in.values()
	failed := sequentially(len(outs), func(i int) { f(i, outs, ins, k) })
	err := perhapsInATask(t, out.Array, in.Array, func(out, in *xp.Array) { xp.For(len(outs), f, out, in, k) })
	if same(t, "the thread at fault", threadOf(err), failed); failed < 0 {
		out.set(outs)
		in.set(ins)
	}
}
