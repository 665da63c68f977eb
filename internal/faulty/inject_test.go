package faulty_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/faulty"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// trial is an operation, and what it gives when nothing fails.
type trial struct {
	operation
	t             *testing.T
	n             int
	folder        string
	before, after map[string][]float64
	result        []float64
	fault         string // what the test is trying, for its messages
}

func newTrial(t *testing.T, o operation, n int) *trial {
	x := &trial{operation: o, t: t, n: n, folder: t.TempDir(), before: map[string][]float64{}, after: map[string][]float64{}}
	for name, a := range x.world().arrays() {
		x.before[name] = a.Float64s()
	}
	w := x.world()
	x.result = o.run(w).Float64s()
	for name, a := range w.arrays() {
		x.after[name] = a.Float64s()
	}
	return x
}

func (x *trial) world() *world { return newWorld(x.n, x.folder) }

func (x *trial) fatalf(format string, args ...any) {
	x.t.Helper()
	x.t.Fatalf("%s: %s", x.fault, fmt.Sprintf(format, args...))
}

// attempt runs the operation to its end. If that gives a result, it must be right.
func (x *trial) attempt(w *world) error {
	x.t.Helper()
	var got []float64
	err := xp.Try(func() {
		got = x.run(w).Float64s()
		xp.Sync()
	})
	if got != nil && !near(got, x.result) {
		x.fatalf("the result is %v, want %v", got, x.result)
	}
	if err != nil && (strings.Contains(err.Error(), "\n") || strings.Contains(err.Error(), "internal fault")) {
		x.fatalf("the error is not one clear line: %v", err)
	}
	return err
}

// strike runs the operation with its nth command failing. It reports whether there were that many.
func (x *trial) strike(r *rig, w *world, n int, manner faulty.Manner) bool {
	x.t.Helper()
	xp.Sync()
	xp.Collect() // so that each buffer is allocated
	r.Arm(n, manner)
	err := x.attempt(w)
	struck := r.Disarm()
	x.fault = fmt.Sprintf("command %d, %s, fails %v (%v)", n, struck, manner, err)
	if (struck == "") != (err == nil) {
		x.fatalf("want an error if, and only if, a command has failed")
	}
	return struck != ""
}

// inspect returns the arrays that say that they have lost elements. What can be read of any must be right.
func (x *trial) inspect(w *world) (lost []string) {
	x.t.Helper()
	for name, a := range w.arrays() {
		got, err := read(a)
		switch {
		case err == nil && !near(got, x.before[name]) && !near(got, x.after[name]):
			x.fatalf("%s is %v, which is neither %v nor %v", name, got, x.before[name], x.after[name])
		case engine.IsLost(err):
			lost = append(lost, name)
			x.inspectElements(name, a)
		case err != nil && !strings.Contains(err.Error(), "is lost for good"): // where it is to be computed
			x.fatalf("reading %s: %v", name, err)
		}
	}
	return lost
}

func (x *trial) inspectElements(name string, a *xp.Array) {
	x.t.Helper()
	for i := 0; i < a.Len() && a.NDim() == 1; i++ {
		got, err := read(a.Slice(i))
		if err == nil && !near(got, x.before[name][i:i+1]) && !near(got, x.after[name][i:i+1]) {
			x.fatalf("%s[%d] is %v, which is neither %v nor %v", name, i, got, x.before[name][i], x.after[name][i])
		}
	}
}

// survive is one trial of a failure that passes.
func (x *trial) survive(r *rig, n int, manner faulty.Manner) (struck bool) {
	w := x.world()
	if !x.strike(r, w, n, manner) {
		return false
	}
	if err := xp.Try(xp.Sync); err != nil {
		x.fatalf("a second error: %v", err)
	}
	for _, name := range x.inspect(w) {
		if name != x.writes {
			x.fatalf("%s is lost, which the operation does not write", name)
		}
	}
	if x.writes != "" {
		w.arrays()[x.writes].Set(x.before[x.writes])
	}
	if err := x.attempt(w); err != nil {
		x.fatalf("the next operation fails: %v", err)
	}
	if lost := x.inspect(w); lost != nil {
		x.fatalf("%v are lost after they were written again", lost)
	}
	return true
}

var passing = []faulty.Manner{faulty.AtOnce, faulty.Late, faulty.HalfWay}

// Without -all, each operation has one route, and its commands take the manners in turn.
func TestAFailureOfAnyCommandIsOneErrorAndCostsOnlyWhatWasBeingWritten(t *testing.T) {
	for k, route := range routes {
		r := install(t, route, roomy)
		for i, o := range operations {
			if !*all && i%len(routes) != k {
				continue
			}
			t.Run(fmt.Sprintf("%s/route %d", o.name, route), func(t *testing.T) {
				x := newTrial(t, o, 12)
				for first := range passing {
					for n := 1; (*all || first == 0) && x.survive(r, n, passing[(first+n)%len(passing)]); n++ {
					}
				}
				if bytes := r.leaks(); bytes != 0 {
					t.Errorf("%d bytes have leaked", bytes)
				}
			})
		}
	}
}

func TestADeviceLostAtAnyCommandCostsOnlyWhatNeededIt(t *testing.T) {
	for i, o := range operations {
		t.Run(o.name, func(t *testing.T) {
			route, stride := routes[i%len(routes)], 1
			if !*all {
				stride = 29
			}
			install(t, route, roomy)
			x := newTrial(t, o, 12)
			for n := 1 + i%stride; ; n += stride {
				r, w := install(t, route, roomy), x.world()
				if !x.strike(r, w, n, faulty.ForGood) {
					break
				}
				x.inspect(w)
				if _, err := read(w.everywhere); err != nil && o.writes != "everywhere" {
					x.fatalf("an array with a replica on each device: %v", err)
				}
			}
		})
	}
}

// Only a large stencil forks its interior, and only a scatter with little room goes in rounds.
func TestAFailureInAForkOrBetweenRoundsLeavesNoHalfResult(t *testing.T) {
	forked := operation{"forked", "", func(*world) *xp.Array {
		long := xp.Arange(devices<<20+64, xp.Uint8).Eval()
		return long.Slice("1:").Sub(long.Slice(":-1")).Eval().Slice("::262144")
	}}
	rounds := operation{"rounds", "a", func(w *world) *xp.Array { return w.a.AddAt(w.index.Slice(":24"), 1) }}
	for memory, o := range map[int64]operation{roomy: forked, 16 << 10: rounds} {
		r := install(t, device.Direct, memory)
		x, stride := newTrial(t, o, 132), 5
		if *all {
			stride = 1
		}
		for n := 1; x.survive(r, n, passing[n%len(passing)]); n += stride {
		}
	}
}

// A failure that nothing waits for is followed by more operations, which read, move and overwrite what it has spoiled.
func TestNoLaterOperationTurnsAFailureIntoAValue(t *testing.T) {
	random, programs, folder := rand.New(rand.NewPCG(3, 4)), 60, t.TempDir()
	if *all {
		programs = 10_000
	}
	for _, route := range routes {
		r := install(t, route, roomy)
		for range programs / len(routes) {
			var p program
			for range 6 {
				p = append(p, operations[random.IntN(len(operations))])
			}
			got, n, manner := newWorld(12, folder), 1+random.IntN(60), passing[1+random.IntN(2)]
			r.Arm(n, manner)
			results := p.run(got)
			fault := fmt.Sprintf("%v with command %d, %s, failing %v", p, n, r.Disarm(), manner)
			_ = xp.Try(xp.Sync) // the one error, unless the program has had it
			before, after := newWorld(12, folder), newWorld(12, folder)
			want := p[:len(results)].run(before)
			p[:min(len(p), len(results)+1)].run(after)
			for i, result := range results {
				expectOneOf(t, fault+": the result of "+p[i].name, result, want[i])
			}
			for name, a := range got.arrays() {
				expectOneOf(t, fault+": "+name, a, before.arrays()[name], after.arrays()[name])
			}
		}
	}
}

type program []operation

func (o operation) String() string { return o.name }

// run returns the results up to the first error. They are pending, and so keep their values whatever is written later.
func (p program) run(w *world) (results []*xp.Array) {
	_ = xp.Try(func() {
		for _, o := range p {
			results = append(results, o.run(w).Mul(1))
		}
	})
	return results
}

// expectOneOf checks that an array says that it is lost, or else equals one of some others.
func expectOneOf(t *testing.T, what string, a *xp.Array, wanted ...*xp.Array) {
	t.Helper()
	got, err := read(a)
	if !engine.IsLost(err) && !slices.ContainsFunc(wanted, func(want *xp.Array) bool { return err == nil && near(got, want.Float64s()) }) {
		t.Fatalf("%s is %v (%v), want one of %v", what, got, err, wanted)
	}
}
