package prove

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	g "github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

var (
	seeds     = flag.Uint64("seeds", 600, "how many random kernels each test of soundness tries")
	firstSeed = flag.Uint64("first", 0, "the seed of the first of them")
)

// thread runs one by brute force, and holds it to a report. What others may write changes at every read.
type thread struct {
	*g.Launch
	report     *Report
	sweeps     []Sweep // stand for its Arrays, if it has none
	random     *rand.Rand
	team, rank int
	written    map[kernel.DType]bool
	data       map[[2]int]kernel.Scalar // by array and index
	vars       []kernel.Scalar
	locals     map[[2]int]kernel.Scalar
	steps      int
	patience   int // steps, after which it is cut short. What it did until then must still agree with the report.
	wrong      error
}

// ended is where a thread breaks to when it fails or is cut short.
var ended = new(g.Block)

func (t *thread) run(body []g.Stmt) *g.Block {
	for _, s := range body {
		if to := t.statement(s); to != nil {
			return to
		}
	}
	return nil
}

func (t *thread) statement(s g.Stmt) *g.Block {
	if t.steps++; t.steps > t.patience {
		return ended
	}
	switch s := s.(type) {
	case *g.Assign:
		t.vars[s.Var.ID] = t.value(s.Value)
	case *g.Store:
		t.store(s)
	case *g.Clear:
		for i := range s.Memory.Len {
			delete(t.locals, [2]int{s.Memory.ID, i})
		}
	case *g.If:
		if t.value(s.Cond).Bool() {
			return t.run(s.Then)
		}
		return t.run(s.Else)
	case *g.Loop:
		if !t.value(s.While).Bool() {
			return nil
		} else if to := t.run(s.Body); to != nil {
			return to
		}
		return t.statement(s)
	case *g.Block:
		if to := t.run(s.Body); to != s {
			return to
		}
	case *g.Break:
		return s.Block
	case *g.Check:
		if !t.value(s.Holds).Bool() {
			if t.report.Safe {
				t.wrong = fmt.Errorf("check %d fails", s.ID)
			}
			return ended
		}
	}
	return nil
}

func (t *thread) store(s *g.Store) {
	at, value := [2]int{s.Memory.ID, int(t.value(s.Index).Int64())}, t.value(s.Value)
	switch {
	case s.Memory.Space == g.Local && s.Atomic:
		t.locals[at] = g.Add.Of(g.Const{Value: t.locals[at].Cast(s.DType)}, g.Const{Value: value}).(g.Const).Value
	case s.Memory.Space == g.Local:
		t.locals[at] = value
	case s.Memory.Space == g.Global && s.Atomic:
		t.touch(at, Adds)
	case s.Memory.Space == g.Global:
		t.touch(at, Writes)
	}
}

// touch passes over an index outside the array: the random kernels have no check for most of theirs.
func (t *thread) touch(at [2]int, use Use) {
	array, i := at[0], at[1]
	if i < 0 || i >= t.Lens[array] {
		return
	}
	if t.report.Arrays == nil {
		if !slices.ContainsFunc(t.sweeps, func(s Sweep) bool {
			return s.Array == array && s.Use == use && !slices.ContainsFunc(s.Lattices, func(l g.Lattice) bool { return !has(l.Axes, i-l.Origin) })
		}) {
			t.wrong = fmt.Errorf("a%d[%d] lies outside %v", array, i, t.sweeps)
		}
		return
	}
	f := t.report.Arrays[array]
	if spans := [...][]g.Span{f.Reads, f.Writes, f.Adds}[use]; !slices.ContainsFunc(spans, func(s g.Span) bool { return s.Start <= i && i < s.Stop }) {
		t.wrong = fmt.Errorf("a%d[%d] lies outside %v", array, i, spans)
	}
}

// has reports whether steps along some sorted axes add up to n.
func has(axes []g.Stride, n int) bool {
	if len(axes) == 0 || n < 0 {
		return n == 0
	}
	reach := 0
	for _, axis := range axes[1:] {
		reach += axis.Step * (axis.Count - 1)
	}
	for i := min(n/axes[0].Step, axes[0].Count-1); i >= 0 && n-i*axes[0].Step <= reach; i-- {
		if has(axes[1:], n-i*axes[0].Step) {
			return true
		}
	}
	return false
}

func (t *thread) value(e g.Expr) kernel.Scalar {
	switch e := e.(type) {
	case g.Const:
		return e.Value
	case *g.Var:
		return t.vars[e.ID]
	case g.Builtin:
		return kernel.Int(int64([...]int{t.team, t.Grid.League, t.rank, t.Grid.Size, t.Grid.Scratch}[e]))
	case g.Len:
		return kernel.Int(int64(t.Lens[e.Array.ID]))
	case *g.Convert:
		return t.value(e.X).Cast(e.To)
	case *g.Apply:
		var args [3]kernel.Scalar
		for i, arg := range e.Args {
			args[i] = t.value(arg)
		}
		return e.Form.Eval(args[:]...)
	}
	return t.load(e.(*g.Load))
}

func (t *thread) load(e *g.Load) kernel.Scalar {
	at := [2]int{e.Memory.ID, int(t.value(e.Index).Int64())}
	fresh := randomScalar(t.random, e.DType, 30)
	switch e.Memory.Space {
	case g.Local:
		return t.locals[at].Cast(e.DType)
	case g.Global:
		t.touch(at, Reads)
		if _, known := t.data[at]; !known || t.written[e.DType] {
			t.data[at] = fresh
		}
		return t.data[at]
	}
	return fresh
}

// refute returns the most steps that a thread took, and how a report is wrong, if it is.
func refute(l *g.Launch, teams g.Span, report Report, seed uint64, patience int) (longest int, _ error) {
	return (&thread{Launch: l, report: &report, patience: patience}).refute(teams.Lattice(), seed)
}

// refute runs, of many teams, those at the ends and some between.
func (t *thread) refute(teams g.Lattice, seed uint64) (longest int, _ error) {
	l, report := t.Launch, *t.report
	t.random, t.written = rand.New(rand.NewPCG(seed, 2)), map[kernel.DType]bool{}
	t.data, t.locals, t.vars = map[[2]int]kernel.Scalar{}, map[[2]int]kernel.Scalar{}, make([]kernel.Scalar, len(l.Kernel.Vars))
	for s := range g.Statements(l.Kernel.Body) {
		if store, ok := s.(*g.Store); ok && store.Memory.Space == g.Global {
			t.written[store.DType] = true
		}
	}
	sample := func(n, most, i int) int {
		if n <= most {
			return i
		}
		return [...]int{0, n - 1, t.random.IntN(n)}[min(i, 2)]
	}
	for i := range min(teams.Size(), 24) {
		for j := range min(l.Grid.Size, 5) {
			t.team, t.rank, t.steps = teams.At(sample(teams.Size(), 24, i)), sample(l.Grid.Size, 5, j), 0
			for i, v := range l.Kernel.Params {
				t.vars[v.ID] = l.Scalars[i]
			}
			t.run(l.Kernel.Body)
			if longest = max(longest, t.steps); float64(longest) > report.Steps {
				t.wrong = fmt.Errorf("%d steps are more than %v", t.steps, report.Steps)
			}
			if t.wrong != nil {
				return longest, fmt.Errorf("in team %d, thread %d: %w", t.team, t.rank, t.wrong)
			}
		}
	}
	return longest, malformed(l, report)
}

func malformed(l *g.Launch, report Report) error {
	for id, f := range report.Arrays {
		for _, list := range [][]g.Span{f.Reads, f.Writes, f.Adds} {
			stop := -1
			for _, s := range list {
				if s.Start <= stop || s.Len() == 0 || s.Stop > l.Lens[id] || len(list) > maxSpans {
					return fmt.Errorf("a%d has the spans %v", id, list)
				}
				stop = s.Stop
			}
		}
	}
	if math.IsNaN(report.Steps) {
		return fmt.Errorf("the steps are %v", report.Steps)
	}
	return nil
}

func TestReportsHoldOfRandomKernels(t *testing.T) {
	var safe, unsafe, bounded int
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		l, teams := randomLaunch(seed)
		a := newAnalysis(l, teams)
		if seed%8 == 0 { // the budget may run out anywhere
			a.work = maxWork - int(seed*7919%400)
		}
		report := a.report()
		if _, err := refute(l, teams, report, seed, 1000); err != nil {
			t.Fatalf("seed %d: %v\n%+v, teams %v, scalars %v, lengths %v\n%v", seed, err, l.Grid, teams, l.Scalars, l.Lens[:2], l.Kernel)
		}
		if !report.Safe {
			unsafe++
		} else if len(l.Kernel.Checks) > 0 {
			safe++
		}
		if len(l.Kernel.Checks) == 0 && !math.IsInf(report.Steps, 1) {
			bounded++
		}
	}
	if least := int(*seeds / 50); min(safe, unsafe, bounded) < least {
		t.Errorf("%d safe, %d unsafe and %d bounded: the kernels test too little", safe, unsafe, bounded)
	}
}

func TestSweepsHoldOfRandomKernels(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		l, all := randomLaunch(seed)
		r := rand.New(rand.NewPCG(seed, 4))
		row := 1 + r.IntN(min(all.Len(), 12))
		step := 1 + r.IntN(min(row, 3))
		teams := g.Lattice{Origin: all.Start, Axes: []g.Stride{{Step: row, Count: all.Len() / row}, {Step: step, Count: 1 + r.IntN(row/step)}}}.Sorted()
		report, sweeps := Sweeps(l, teams)
		if _, err := (&thread{Launch: l, report: &report, sweeps: sweeps, patience: 1000}).refute(teams, seed); err != nil {
			t.Fatalf("seed %d: %v\n%+v, teams %v, scalars %v, lengths %v\n%v", seed, err, l.Grid, teams, l.Scalars, l.Lens[:2], l.Kernel)
		}
		for _, c := range Courses(l) {
			if c.Steps[len(c.Steps)-1] != 1 || !slices.IsSortedFunc(c.Steps, func(a, b int) int { return b - a }) {
				t.Fatalf("seed %d: a course has the steps %v", seed, c.Steps)
			}
		}
	}
}

func TestScalarsThatDoNotMatterChangeNoReport(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds/4; seed++ {
		l, teams := randomLaunch(seed)
		want, r := Analyze(l, teams), rand.New(rand.NewPCG(seed, 3))
		for i, matters := range Matters(l.Kernel) {
			if !matters {
				l.Scalars[i] = randomScalar(r, l.Scalars[i].Type, 30)
			}
		}
		if got := Analyze(l, teams); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: %+v became %+v", seed, want, got)
		}
	}
}
