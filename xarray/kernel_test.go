package xarray_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// threadOf returns the thread that an error blames, or -1 for no error.
func threadOf(err error) int {
	if fault, ok := errors.AsType[*gokernel.Error](err); ok {
		return fault.Thread
	} else if err != nil {
		panic(err)
	}
	return -1
}

func reasons(s xp.Stats) string {
	var all []string
	for _, t := range s.Transfers {
		all = append(all, t.Reason)
	}
	return strings.Join(slices.Compact(all), "; ")
}

func laplace(i int, out, in []float32, w int) {
	if r, c := i/w, i%w; r > 0 && r < len(in)/w-1 && c > 0 && c < w-1 {
		out[i] = in[i-w] + in[i+w] + in[i-1] + in[i+1] - 4*in[i]
	}
}

func TestAffineIndicesMoveOnlyHalos(t *testing.T) {
	const n = 1000
	for _, c := range []struct {
		name     string
		threads  int
		f        func(i int, out, in []float64)
		elements int64
	}{
		{"elementwise", n, func(i int, out, in []float64) { out[i] = 2 * in[i] }, 0},
		{"more threads than elements", 3 * n, func(i int, out, in []float64) {
			if i < len(out) {
				out[i] = in[i]
			}
		}, 0},
		{"a shifted stencil", n - 4, func(i int, out, in []float64) { out[i+2] = in[i] + in[i+4] }, 3 * 4},
		{"a periodic stencil", n, func(i int, out, in []float64) { out[i] = in[(i+1)%n] + in[(i+n-1)%n] }, 4 * 2},
		{"both reversed", n, func(i int, out, in []float64) { out[n-1-i] = in[n-1-i] }, 0},
		{"ten to a thread", n / 10, func(i int, out, in []float64) {
			for j := range 10 {
				out[10*i+j] = in[10*i+j]
			}
		}, 0},
	} {
		layout := xp.Split(0).Sizes(100, 400, 200, 300)
		in, out, want := xp.Arange(n, xp.Float64, layout).Eval(), xp.Zeros(n, layout).Eval(), make([]float64, n)
		s := xp.Measure(func() { xp.For(c.threads, c.f, out, in) })
		values := in.Float64s()
		for i := range c.threads {
			c.f(i, want, values)
		}
		same(t, c.name, out.Float64s(), want)
		same(t, c.name+": bytes, kernels and waits", []int64{s.Moved, int64(s.Kernels), s.Overhead}, []int64{8 * c.elements, 4, 0})
		if c.elements > 0 {
			same(t, c.name, reasons(s), "halo of For")
		}
		same(t, c.name+": bytes of a second launch", xp.Measure(func() { xp.For(c.threads, c.f, out, in) }).Moved, 0)
	}
}

func TestALargeBlockIsNotCopiedForItsHalos(t *testing.T) {
	const w = 1024
	on(t, 4, 2<<20+1<<18) // two blocks of 1 MiB, and room for no third
	in, out := xp.Rand(w, w, xp.Float32, xp.Seeded(1)).Eval(), xp.Zeros(w, w, xp.Float32).Eval()
	s := xp.Measure(func() { xp.For(w*w, laplace, out, in, w) })
	if rows := int64(6 * 4); s.Moved < rows*(w-2) || s.Moved > rows*w {
		t.Errorf("moved %d bytes, but six rows are %d", s.Moved, rows*w)
	}
	want, values := make([]float32, w*w), in.Float32s()
	for i := range want {
		laplace(i, want, values, w)
	}
	same(t, "equal", slices.Equal(out.Float32s(), want), true)
}

func TestTheLedgerSaysWhyMoreMoved(t *testing.T) {
	index, out := xp.Arange(99, -1, -1).Eval(), xp.Zeros(100, xp.Int64).Eval()
	grid := xp.Zeros(10, 10, xp.Int64, xp.Split(1)).Eval()
	for want, f := range map[string]func(){
		"scattered writes of For: the index of out at ": func() {
			xp.For(100, func(i int, out, index []int) { out[index[i]] = i }, out, index)
		},
		"operand of For: the index of in at ": func() {
			xp.For(100, func(i int, out, in []int) { out[i] = in[in[i]] }, out, index.Copy())
		},
		"atomic adds of For": func() { xp.For(100, func(i int, out []int) { xp.AtomicAdd(out, i%2, 1) }, out) },
		"writes of For: the blocks of out are not runs of rows": func() {
			xp.For(10, func(i int, out []int) { clear(out[10*i:][:10]) }, grid)
		},
		"one device runs all threads, since they add to elements of out that they may also read or write": func() {
			xp.For(100, func(i int, out []int) { xp.AtomicAdd(out, i%2*2, out[1+i%49*2]) }, out)
		},
	} {
		if got := reasons(xp.Measure(f)); !strings.Contains(got, want) {
			t.Errorf("the reasons are %q, and lack %q", got, want)
		}
	}
}

func TestCoordinatesCountAsAffine(t *testing.T) {
	const w = 20
	for _, c := range []struct {
		want string
		f    func(i int, out, in []int)
	}{
		{"operand of For", func(i int, out, in []int) { out[i] = in[i%w*w+i/w] }},
		{"scattered writes of For", func(i int, out, in []int) { out[i%w*w+i/w] = in[i] }},
		{"halo of For", func(i int, out, in []int) { out[i] = in[(i/w+1)%w*w+(i+1)%w] }},
		{"operand of For: the index of in", func(i int, out, in []int) { out[i] = in[i*77%len(in)] }},
		{"operand of For: the index of in", func(i int, out, in []int) { out[i] = in[i*i%len(in)] }},
	} {
		in, out := xp.Arange(w*w).Eval(), xp.Zeros(w*w, xp.Int64).Eval()
		got, _, _ := strings.Cut(reasons(xp.Measure(func() { xp.For(w*w, c.f, out, in) })), " at ")
		same(t, "the reasons", got, c.want)
	}
}

func TestScatteredWritesAndAddsKeepEveryBit(t *testing.T) {
	onEachMachine(t, func(t *testing.T) {
		minusZero, nan := math.Copysign(0, -1), math.NaN()
		index := xp.From([]int{5, 0, 3, 1})
		floats := xp.From([]float64{0, nan, minusZero, minusZero, nan, 1})
		xp.For(4, func(i int, out, in []float64, index []int) { out[index[i]] = in[i] }, floats, xp.From([]float64{nan, minusZero, 0, 2}), index)
		prints(t, "[-0 2 -0 0 NaN NaN]", floats.Float64s())
		xp.For(4, func(i int, out []float64, index []int) { xp.AtomicAdd(out, index[i]%2*3, 0.5) }, floats, index)
		prints(t, "[0.5 2 -0 1.5 NaN NaN]", floats.Float64s())

		pairs, flags := xp.Full(complex(1, 1), 6), xp.Zeros(6, xp.Bool)
		xp.For(4, func(i int, z []complex128, flags []bool, index []int) {
			z[index[i]], flags[index[i]%2] = complex(float64(i), float64(2-i)), true // of equal writes, none is lost
		}, pairs, flags, index)
		prints(t, "[(1+1i) (3-1i) (1+1i) (2+0i) (1+1i) (0+2i)] [true true false false false false]", pairs.Complex128s(), flags.Bools())
	})
}

func sumByTeams(t xp.Team, total, in []float64) {
	s, r := t.Float64s(t.Size()), t.Rank()
	if s[r] = 0; t.LeagueRank()*t.Size()+r < len(in) {
		s[r] = in[t.LeagueRank()*t.Size()+r]
	}
	for half := t.Size() / 2; half > 0; half /= 2 {
		t.Barrier()
		if r < half {
			s[r] += s[r+half]
		}
	}
	if r == 0 {
		xp.AtomicAdd(total, 0, s[0])
	}
}

func TestTheLeagueFollowsTheLargestArray(t *testing.T) {
	in, total := xp.Arange(1024, xp.Float64).Eval(), xp.Zeros(1).Eval()
	s := xp.Measure(func() { xp.Teams(xp.Policy{League: 16, Size: 64, Scratch: 512}, sumByTeams, total, in) })
	prints(t, "523776 24 0 atomic adds of Teams", total.Sum().Float(), s.Moved, s.Overhead, reasons(s))
}

func TestAFaultIsTheLowestThreadsAndChangesNothing(t *testing.T) {
	onEachMachine(t, func(t *testing.T) {
		out := xp.Arange(40).Eval()
		before := fmt.Sprint(out.Blocks())
		refuses(t, func() {
			xp.Teams(xp.Policy{League: 10, Size: 4}, func(t xp.Team, out []int) {
				at := t.LeagueRank()*4 + t.Rank()
				out[at] = -1
				for at == 39 { //nolint:staticcheck // it never ends, and must not hold up the verdict
				}
				if at%13 == 9 {
					out[at+100] = 1
				}
			}, out)
		}, "kernel_test.go:", "out[109]: index out of range with length 40, in team 2, thread 1")
		same(t, "the blocks", fmt.Sprint(out.Blocks()), before)
		xp.For(40, func(i int, out []int) { out[i] /= max(out[i], 1) }, out)
		prints(t, "39", out.Sum().Int())
	})
}

func TestMapFusesUnlessItCanFault(t *testing.T) {
	a := xp.Arange(1, 13).Eval()
	remainder := func(x, m int) int { return x % m }
	var sum *xp.Array
	s := xp.Measure(func() { sum = xp.Map(remainder, a.Mul(2), 5).Neg().Sum() })
	prints(t, "4 0 -26", s.Kernels, s.Overhead, sum.Int())
	prints(t, "0", xp.Measure(func() { xp.Map(remainder, a.Mul(3), 7).Neg().Sum() }).Compiles)
	prints(t, "Modified", xp.Map(remainder, 100, a).Blocks()[0].State)
	refuses(t, func() { xp.Map(remainder, 100, a.Sub(7)) }, "division by zero", "in thread 6")
	prints(t, "[2 3] [] 1", xp.Map(math.Sqrt, []float64{4, 9}).Float64s(), xp.Map(remainder, a.Slice(":0"), 0).Ints(), xp.Map(remainder, 7, 3).Int())
}

func TestAKernelInATaskKeepsToWhatItDeclared(t *testing.T) {
	a, b := xp.Arange(8).Eval(), xp.Zeros(8, xp.Int64).Eval()
	double := func(i int, out, in []int) { out[i] = 2 * in[i] }
	err := xp.Spawn(func(t *xp.Task) { xp.For(8, double, t.Local(b), t.Local(a)) }, xp.In(a), xp.Out(b), xp.Place(2)).Wait()
	prints(t, "<nil> Modified [0 2 4 6 8 10 12 14]", err, b.StateOn(2), b.Ints())
	err = xp.Spawn(func(t *xp.Task) { xp.For(8, double, a, b) }, xp.In(a, b)).Wait()
	prints(t, "true [0 1 2 3 4 5 6 7]", err != nil, a.Ints())
}

func TestBadLaunchesAreRefused(t *testing.T) {
	a, square := xp.Zeros(4), xp.Zeros(2, 2)
	fill := func(i int, out []float64, x int8) { out[i] = float64(x) }
	idle := func(xp.Team) {}
	for words, f := range map[string]func(){
		"For: the number of threads is -1":                    func() { xp.For(-1, fill, a, 1) },
		"limit of 281474976710656 threads":                    func() { xp.For(1<<60, fill, a, 1) },
		"must be a function, but is a value of type *xarray.": func() { xp.For(4, a) },
		"must be a function, but is nil":                      func() { xp.Map(nil, a) },
		"is a nil func(int)":                                  func() { xp.For(4, (func(int))(nil)) },
		"each of (out []float64, x int8), but got 1":          func() { xp.For(4, fill, a) },
		"takes out []float64, but got an array of float32":    func() { xp.For(4, fill, a.AsType(xp.Float32), 1) },
		"Go has no such type":                                 func() { xp.For(4, fill, a.AsType(xp.Float16), 1) },
		"got a value of type []float64; pass an array":        func() { xp.For(4, fill, []float64{1}, 1) },
		"takes x int8, but got an array of float64":           func() { xp.For(4, fill, a, a) },
		"takes x int8: 300 is out of range":                   func() { xp.For(4, fill, a, 300) },
		"2.5 is not a whole number":                           func() { xp.For(4, fill, a, 2.5) },
		"takes x int8, but got a value of type bool":          func() { xp.For(4, fill, a, true) },
		"the array is nil":                                    func() { xp.For(4, fill, (*xp.Array)(nil), 1) },
		"but got an array of int64":                           func() { xp.Map(math.Sqrt, xp.Arange(3)) },
		"do not broadcast":                                    func() { xp.Map(math.Hypot, a, xp.Ones(3)) },
		"the team size is 0":                                  func() { xp.Teams(xp.Policy{League: 1}, idle) },
		"the team size is 1025":                               func() { xp.Teams(xp.Policy{League: 1, Size: 1025}, idle) },
		"the league is -1":                                    func() { xp.Teams(xp.Policy{League: -1, Size: 1}, idle) },
		"the scratch is 49153 bytes":                          func() { xp.Teams(xp.Policy{League: 1, Size: 1, Scratch: 48<<10 + 1}, idle) },
		"Rank: a Team works only in a kernel":                 func() { xp.Team{}.Rank() },
		"float64 cannot be added to an element of []int":      func() { xp.AtomicAdd([]int{1}, 0, 0.5) },
		"[]bool is not a slice of numbers":                    func() { xp.AtomicAdd([]bool{true}, 0, 1) },
		"AtomicAdd: index 1 is out of range":                  func() { xp.AtomicAdd([]int{1}, 1, 1) },
		"out and in share elements in different orders, and ": func() { xp.For(4, func(i int, out, in []float64) { out[i] = in[i] }, square, square.T()) },
	} {
		refuses(t, f, words)
	}
	prints(t, "[0 0 0 0]", a.Float64s())
}

func TestTeamsAreCutWhereTheirWritesDoNotInterleave(t *testing.T) {
	const n, tile = 100, 10
	out := xp.Zeros(n, n, xp.Int64).Eval()
	s := xp.Measure(func() {
		xp.Teams(xp.Policy{League: n * n / tile / tile, Size: tile * tile}, func(t xp.Team, out []int) {
			at := (t.LeagueRank()/(n/tile)*tile+t.Rank()/tile)*n + t.LeagueRank()%(n/tile)*tile + t.Rank()%tile
			out[at] = at
		}, out)
	})
	// Two borders run through a row of tiles, of which five rows come and go.
	prints(t, "true 16000 4 writes of Teams", xp.Equal(out, xp.Arange(n*n).Reshape(n, n)), s.Moved, s.Kernels, reasons(s))
}
