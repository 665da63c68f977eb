package devicetest

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

var teamSizes = []int{1, 2, 7, 32, 100, 256, gokernel.MaxTeamSize}

// newScratch returns a team's scratch as each of some dtypes.
func newScratch(types ...kernel.DType) []slice {
	m, views := &gokernel.Memory{Name: "scratch", Space: gokernel.Scratch}, []slice(nil)
	for _, t := range types {
		views = append(views, slice{m, t})
	}
	return views
}

func testTeamReduction(r *rig) {
	sums, in, s, width := newSlice(kernel.Float32), newSlice(kernel.Float32), newScratch(kernel.Float32)[0], variable(kernel.Int64)
	partner := plus(rank, width)
	k := newKernel(gokernel.Teams, []slice{sums, in}, nil,
		in.check(threadIndex()), s.set(rank, in.at(threadIndex())), assign(width, number(gokernel.MaxTeamSize/2)),
		while(less(number(0), width),
			barrier(),
			when(gokernel.And.Of(less(rank, width), less(partner, size)), s.set(rank, plus(s.at(rank), s.at(partner)))),
			assign(width, over(width, number(2)))),
		when(equal(rank, number(0)), sums.set(league, s.at(number(0)))))
	for _, n := range teamSizes {
		grid := gokernel.Grid{League: 3 + 3000/n, Size: n, Scratch: 4 * n}
		in := r.generate(kernel.Float32, grid.League*n, func(int) kernel.Scalar { return r.ordinary(kernel.Float32) })
		r.checkThreads("a reduction", newThreads(k, grid, r.whole(kernel.Float32, grid.League, 0, 0).all(), in.all()))
	}
}

// testScratch has each thread read the last words of scratch, and then fill them for the next to read, in two dtypes.
func testScratch(r *rig) {
	out, scratch := newSlice(kernel.Int64), newScratch(kernel.Int32, kernel.Float64)
	narrow, wide, seen := scratch[0], scratch[1], variable(kernel.Int64)
	fromEnd, next := func(i expr) expr { return minus(over(gokernel.ScratchBytes, number(8)), plus(i, number(1))) }, modulo(plus(rank, number(1)), size)
	both := func(i expr) expr {
		return plus(gokernel.Cast(narrow.at(i), kernel.Int64), gokernel.Cast(wide.at(fromEnd(i)), kernel.Int64))
	}
	k := newKernel(gokernel.Teams, []slice{out}, nil,
		assign(seen, both(rank)), narrow.set(rank, threadIndex()), wide.set(fromEnd(rank), times(league, number(1<<20))),
		barrier(), out.set(threadIndex(), plus(times(seen, number(1<<40)), both(next))))
	for _, n := range teamSizes {
		for _, bytes := range []int{12*n + 4, gokernel.MaxScratch} {
			grid := gokernel.Grid{League: 3 + 300/n, Size: n, Scratch: bytes}
			r.checkThreads("scratch", newThreads(k, grid, r.whole(kernel.Int64, grid.League*n, -1, -1).all()))
		}
	}
}

// testEarlyReturns has some threads end before their team's barriers, whose number depends on the team.
func testEarlyReturns(r *rig) {
	out, s, v, n, steps := newSlice(kernel.Int64), newScratch(kernel.Int64)[0], variable(kernel.Int64), variable(kernel.Int64), variable(kernel.Int64)
	k := newKernel(gokernel.Teams, []slice{out}, nil, leavable(func(end func() gokernel.Stmt) stmts {
		return stmts{
			when(equal(modulo(threadIndex(), number(5)), number(2)), s.set(rank, number(-3)), end()),
			assign(n, plus(threadIndex(), number(1))), &gokernel.Block{Body: collatz(n, steps)}, s.set(rank, steps),
			repeat(modulo(league, number(4)), func(i expr) stmts {
				return stmts{
					barrier(), assign(v, s.at(modulo(plus(plus(rank, i), number(1)), size))),
					barrier(), s.set(rank, plus(times(v, number(3)), s.at(rank))),
					when(equal(modulo(v, number(4)), number(1)), end()),
				}
			}),
			out.set(threadIndex(), s.at(rank)),
		}
	}))
	for _, n := range teamSizes {
		grid := gokernel.Grid{League: 4 + 1100/n, Size: n, Scratch: 8 * n}
		r.checkThreads("early returns", newThreads(k, grid, r.whole(kernel.Int64, grid.League*n, -1, -1).all()))
	}
}

// testAtomics adds small whole numbers, whose sums are exact in any order: to one element, to a few, and to many.
func testAtomics(r *rig) {
	const n = 20_000
	for t := range kernel.NumDTypes {
		if t == kernel.Bool || t.IsHalf() {
			continue
		}
		sums, values, keys := newSlice(t), newSlice(t), newSlice(kernel.Int32)
		key := modulo(gokernel.Cast(keys.at(league), kernel.Int64), sums.len())
		k := newKernel(gokernel.For, []slice{sums, values, keys}, nil,
			sums.check(key), sums.add(key, values.at(league)),
			when(less(number(0), modulo(league, number(3))), sums.add(number(0), constant(1, t))))
		all := r.whole(t, n, -9, 9).all()
		random := r.generate(kernel.Int32, n, func(int) kernel.Scalar { return kernel.Int(int64(r.between(0, n))) }).all()
		for _, bins := range []int{1, 5, n / 2} {
			r.checkThreads(fmt.Sprint(bins, " sums of ", t), newThreads(k, each(n), view{r.whole(t, bins+2, 0, 9), 1, bins}, all, random))
		}
	}
}

// testAtomicsInTeams counts in scratch, and reads after a barrier what the team has added to an array.
func testAtomicsInTeams(r *rig) {
	for _, t := range []kernel.DType{kernel.Int32, kernel.Int64, kernel.Float32, kernel.Float64} {
		totals, bins, seen, s := newSlice(t), newSlice(t), newSlice(t), newScratch(t)[0]
		bin := modulo(times(threadIndex(), rank), number(3))
		k := newKernel(gokernel.Teams, []slice{totals, bins, seen}, nil,
			s.add(bin, rank), totals.add(league, number(2)), barrier(),
			when(less(rank, number(3)), bins.add(rank, s.at(rank))), seen.set(threadIndex(), totals.at(league)))
		for _, n := range []int{3, 200} {
			grid := gokernel.Grid{League: 9000 / n, Size: n, Scratch: 3 * t.Size()}
			r.checkThreads(fmt.Sprint("sums of ", t),
				newThreads(k, grid, r.whole(t, grid.League, 0, 9).all(), r.whole(t, 3, 0, 9).all(), r.whole(t, grid.League*n, 0, 0).all()))
		}
	}
}
