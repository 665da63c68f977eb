package devicetest

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/replay"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// view is an argument of a kernel: some elements of a buffer.
type view struct {
	*array
	offset, length int
}

func (a *array) all() view { return view{a, 0, a.len()} }

func (v view) window(from, to int) device.Window {
	if from == to {
		return device.Window{}
	}
	return device.Window{Elements: gokernel.Span{Start: from, Stop: to}, Buffer: v.buffer, Offset: v.offset + from}
}

// threads is a launch on device 0.
type threads struct {
	device.Threads
	views []view
}

// newThreads returns a launch of one part, whose windows are the whole arrays.
func newThreads(k *gokernel.Kernel, grid gokernel.Grid, views ...view) *threads {
	t, part := &threads{views: views}, device.Part{Teams: gokernel.Span{Stop: grid.League}}
	for _, v := range views {
		t.Lens, part.Windows = append(t.Lens, v.length), append(part.Windows, v.window(0, v.length))
	}
	t.Kernel, t.Grid, t.Parts = k, grid, []device.Part{part}
	return t
}

// each returns the grid of a For: n teams of one thread.
func each(n int) gokernel.Grid { return gokernel.Grid{League: n, Size: 1} }

// replay runs a launch on the mirrors.
func (r *rig) replay(t *threads) *gokernel.Fault {
	r.Helper()
	in, buffers := &replay.Input{Launch: t.Launch}, []*array(nil)
	for _, v := range t.views {
		if !slices.Contains(buffers, v.array) {
			buffers, in.Buffers = append(buffers, v.array), append(in.Buffers, v.mirror)
		}
		in.Arrays = append(in.Arrays, replay.Array{Buffer: slices.Index(buffers, v.array), Offset: v.offset})
	}
	fault, err := replay.Run(r.Context(), in)
	r.must(err)
	return fault
}

// ready prepares a launch with a verdict, which is noise so far. Its queue function allocates and compiles nothing,
// either of which may wait for a running kernel.
func (r *rig) ready(t *threads) (verdict *array, queue func()) {
	verdict, routine := r.upload(0, kernel.Uint8, r.noise(device.VerdictBytes)), t.Threads
	routine.Verdict = verdict.buffer
	return verdict, r.prepare(routine)
}

func (r *rig) start(t *threads) (verdict *array) {
	verdict, queue := r.ready(t)
	queue()
	return verdict
}

func (r *rig) expectOutcome(what string, verdict *array, want device.Outcome) gokernel.Fault {
	r.Helper()
	outcome, fault := device.ReadVerdict(r.download(verdict))
	if outcome != want {
		r.Fatalf("%s: the outcome is %d (%+v), want %d", what, outcome, fault, want)
	}
	return fault
}

// checkThreads runs a launch that does not fail, with a verdict and then without, and compares all of its buffers.
func (r *rig) checkThreads(what string, t *threads) {
	r.Helper()
	what = fmt.Sprintf("%s in %+v", what, t.Grid)
	for _, checked := range []bool{true, false} {
		if fault := r.replay(t); fault != nil {
			r.Fatalf("%s: the reference fails with %+v", what, *fault)
		}
		if checked {
			r.expectOutcome(what, r.start(t), device.Finished)
		} else {
			r.call(t.Threads)
		}
		for i, v := range t.views {
			r.expectBytes(fmt.Sprintf("%s, with a verdict %v, array %d", what, checked, i), v.array)
		}
	}
}

func testThreads(r *rig) {
	y, x, a := newSlice(kernel.Float32), newSlice(kernel.Float32), variable(kernel.Float32)
	saxpy := newKernel(gokernel.For, []slice{y, x}, []*gokernel.Var{a},
		x.check(league), y.check(league), y.set(league, plus(times(a, x.at(league)), y.at(league))))
	for _, n := range routineSizes {
		ys, xs := r.whole(kernel.Float32, n+9, -9, 9), r.whole(kernel.Float32, n+1, -9, 9)
		t := newThreads(saxpy, each(n), view{ys, 3, n + 2}, view{xs, 1, n})
		t.Scalars = []kernel.Scalar{kernel.Float(0.1).Cast(kernel.Float32)}
		r.checkThreads("saxpy", t)
	}
}

func testThreadsCompileOnce(r *rig) {
	build := func(name string) *threads {
		out := slice{&gokernel.Memory{Name: name, DType: kernel.Int16}, kernel.Int16}
		k := newKernel(gokernel.For, []slice{out}, nil, out.check(league), out.set(league, plus(league, number(7001))))
		return newThreads(k, each(5), r.whole(kernel.Int16, 5, 0, 0).all())
	}
	r.checkThreads("the first", build("out"))
	again := build("renamed")
	for _, again.Verdict = range []device.Buffer{0, r.whole(kernel.Uint8, device.VerdictBytes, 0, 0).buffer} {
		_, compiled, err := r.devices[0].Prepare(again.Threads)
		if r.must(err); compiled != 0 {
			r.Errorf("a kernel with the same key and the verdict %d counts %d compilations", again.Verdict, compiled)
		}
	}
}

// testParts gives each part of a stencil its input in a buffer of its own, and none of an array that it does not touch.
func testParts(r *rig) {
	const n = 5000
	out, in, last := newSlice(kernel.Float64), newSlice(kernel.Float64), newSlice(kernel.Int8)
	before, after := minus(league, number(1)), plus(league, number(1))
	k := newKernel(gokernel.For, []slice{out, in, last}, nil,
		when(gokernel.And.Of(less(number(0), league), less(after, gokernel.LeagueSize)),
			in.check(before), in.check(after), out.set(league, minus(plus(in.at(before), in.at(after)), in.at(league)))),
		when(equal(after, in.len()), last.set(number(2), league)))
	outs, ins, lasts := r.whole(kernel.Float64, n, 0, 9).all(), r.whole(kernel.Float64, n, -99, 99).all(), r.whole(kernel.Int8, 4, 0, 0).all()
	t := newThreads(k, each(n), outs, ins, lasts)
	t.Parts = nil
	for _, teams := range []gokernel.Span{{Stop: 1}, {Start: 1, Stop: 1301}, {Start: 1301, Stop: 1333}, {Start: 1333, Stop: n}} {
		halo := ins.window(max(teams.Start-1, 0), min(teams.Stop+1, n))
		halo.Buffer = r.upload(0, kernel.Float64, append(r.noise(3*8), ins.mirror[8*halo.Elements.Start:8*halo.Elements.Stop]...)).buffer
		halo.Offset = 3
		t.Parts = append(t.Parts, device.Part{Teams: teams, Windows: []device.Window{outs.window(teams.Start, teams.Stop), halo, {}}})
	}
	t.Parts[3].Windows[2] = lasts.window(2, 3)
	r.checkThreads("a stencil", t)

	// Teams outside the parts do not run.
	counts := newSlice(kernel.Int32)
	ones := r.whole(kernel.Int32, 400, 0, 0)
	t = newThreads(newKernel(gokernel.Teams, []slice{counts}, nil, counts.set(threadIndex(), number(1))), gokernel.Grid{League: 100, Size: 4}, ones.all())
	t.Parts = []device.Part{
		{Teams: gokernel.Span{Start: 3, Stop: 10}, Windows: []device.Window{ones.all().window(12, 40)}},
		{Teams: gokernel.Span{Start: 50, Stop: 51}, Windows: []device.Window{ones.all().window(200, 204)}},
	}
	r.call(t.Threads)
	for i := range ones.len() {
		if 12 <= i && i < 40 || 200 <= i && i < 204 {
			kernel.Int(1).Cast(kernel.Int32).Put(ones.mirror, i)
		}
	}
	r.expectBytes("parts with a gap", ones)
}

// testSameWindows reads through one array what it has written through another.
func testSameWindows(r *rig) {
	a, b, old := newSlice(kernel.Int32), newSlice(kernel.Int32), variable(kernel.Int32)
	k := newKernel(gokernel.For, []slice{a, b}, nil,
		assign(old, b.at(plus(league, number(2)))), a.set(league, times(old, old)),
		a.set(league, minus(b.at(plus(league, number(2))), old)))
	both := r.whole(kernel.Int32, 3002, -99, 99)
	r.checkThreads("one buffer twice", newThreads(k, each(3000), view{both, 2, 3000}, both.all()))
}

func testDivergence(r *rig) {
	out, table, n, steps := newSlice(kernel.Int64), newSlice(kernel.Uint8), variable(kernel.Int64), variable(kernel.Int64)
	own := slice{&gokernel.Memory{Name: "own", Space: gokernel.Local, DType: kernel.Int16, Len: 5}, kernel.Int16}
	sum, five := variable(kernel.Int64), number(5)
	k := newKernel(gokernel.For, []slice{out, table}, nil, leavable(func(end func() gokernel.Stmt) stmts {
		return stmts{
			when(equal(modulo(league, number(7)), number(3)), end()),
			&gokernel.Clear{Memory: own.Memory}, assign(sum, league),
			repeat(modulo(league, number(4)), func(i expr) stmts {
				slot := modulo(steps, five)
				return slices.Concat(stmts{assign(n, plus(plus(league, i), number(1)))}, collatz(n, steps), stmts{
					own.set(slot, plus(own.at(slot), gokernel.Cast(steps, kernel.Int16))),
					leavable(func(skip func() gokernel.Stmt) stmts {
						return stmts{
							when(less(steps, number(20)), skip()),
							when(less(number(140), steps), out.set(league, number(-1)), end()),
							table.check(steps), assign(sum, plus(sum, gokernel.Cast(table.at(steps), kernel.Int64))),
						}
					}),
				})
			}),
			repeat(five, func(i expr) stmts {
				return stmts{assign(sum, plus(times(sum, number(31)), gokernel.Cast(own.at(i), kernel.Int64)))}
			}),
			out.set(league, sum),
		}
	}))
	for _, threads := range []int{1, 3, 2100} {
		r.checkThreads("nested loops", newThreads(k, each(threads), r.whole(kernel.Int64, threads, 0, 9).all(), r.whole(kernel.Uint8, 141, 0, 255).all()))
	}
}
