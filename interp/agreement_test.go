package interp_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/cost"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/interp"
	"github.com/xrepl-go/xrepl/xarray"
)

// These tests hold %explain and dry devices to what really runs. They collect hundreds of times, which takes a third of
// the time while Go's heap is still small. So this file's name sorts first: a session that has declared methods is never freed.

var plannedRounds = flag.Int("planned", 1, "how often all statements are shuffled into programs, which are explained, and run on dry devices")

var (
	layouts = []string{
		"xp.Split(0)", "xp.Split(1)", "xp.Replicated()", "xp.On(1)", "xp.On(xp.Host)", "xp.Split(0, 1)", "xp.Cyclic(0, 1)", "xp.Cyclic(1, 5)",
		`xp.IndexMap(map[int][]string{0: {":8"}, 2: {"4:"}})`, "xp.Split(0).Sizes(1, 0, 9, 2)", "xp.Split(1).Order(1, 0)",
	}
	// In a statement, X, Y and Z stand for arrays of 12 by 12, L for a layout and D for a device.
	plannable = []string{
		"X = Y*2 + Z", "X = Y.T() - 1", "X = xp.Rand(12, 12, L)", "X = Y.Reshard(L)", "X = Y.Reshape(144).Reshape(12, 12)", "X.Eval()",
		"X[1:] = Y[:-1] + Z[1:]", "X[1:-1, 1:-1] = X[2:, 1:-1] + X[:-2, 2:]", "X[3, 4] = 7", "X[::2] += 1", "X.Set(X * 2)", "X.Set(Y)",
		"X[2] = []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}", "X = Y + Z.Sum(0)", "X = Y - Z.Max()", "X = Y @ Z", "X = Y.CumSum(0)",
		"X = Y.WithMode(xp.PartialSum)", "X = Y.FFT().Abs()", "X = Y.Shuffle()", "X = Y.Roll(5, 0)", "X = xp.Where(Y > 0.5, Y, Z)",
		"X = xp.Concat([]*xp.Array{Y[:5], Z[5:]}, 0)", "X.Fetch(D)", "X[2:7].Acquire(D)", "X.Evict(D)", "X.Mean(1)", "X.ArgMax(0)",
		`collective.AllReduce(X.Reshard(xp.Split(0)), "sum", collective.Ring())`, `collective.AllGather(X.Reshard(xp.Split(0)))`,
		"X = xp.Map(func(y, z float64) float64 { return y*z + 1 }, Y, Z)",
		"xp.For(143, func(i int, to, from []float64) { to[i] = from[i+1] }, X, Y.Copy())",
		"xp.For(144, func(i int, to []float64) { to[i*i%144] = 1 }, X)",
		"xp.Spawn(func(t *xp.Task) { t.Local(X[4:]).Set(3) }, xp.InOut(X[4:]), xp.Place(D))",
		"for range 3 { X[1:] = X[:-1] + Y[1:] }", "t := X + 1; X[0] = 5; Y = t", "step(X, Y)", "list[0] = X + Y", "X = list[0] * 1", "xp.Seed(D)",
	}
	// The data decides the work of these, so their plans end early.
	undecided = []string{
		"X = Y.Sort(0)", "X = Y[xp.Permutation(12)]", "X[X > 0.5] = 0", "Y[Y > 0.5]", "X[xp.Permutation(12)] = Y", "X.Sum().Float()",
		"X[0] = 1; fmt.Sprint(Y)", "X.Median()",
	}
	failing = []string{"X = Y + 1; X[1] = Z[2]; X + xp.Ones(5)", "X[2] = 0; panic(1)"}
)

// The memory of each device. Tight devices are often full.
const (
	roomy = 1 << 20
	tight = 6 << 10
)

const makeArrays = `xp.Seed(1); a, b, c := xp.Rand(12, 12, L), xp.Rand(12, 12, L).Eval(), xp.Rand(12, 12, L).Eval(); list := []*xp.Array{a + b}
	step := func(u, v *xp.Array) { u[:, 1:] = v[:, :-1] }`

var placeholder = regexp.MustCompile(`\b[XYZLD]\b`)

// fillIn chooses the arrays, the layouts and the device of a statement.
func fillIn(random *rand.Rand, statement string) string {
	array := func() string { return pick(random, "a", "b", "c") }
	names := map[string]string{"X": array(), "Y": array(), "Z": array(), "D": fmt.Sprint(random.IntN(4))}
	return placeholder.ReplaceAllStringFunc(statement, func(name string) string {
		if name == "L" {
			return pick(random, layouts...)
		}
		return names[name]
	})
}

// A dealt program is a cell that makes arrays, and then statements, for devices with so much memory.
type dealt struct {
	memory int64
	cells  []string
}

// deal shuffles the statements of some lists into two programs, so that each comes once.
func deal(random *rand.Rand, lists ...[]string) []dealt {
	all := slices.Concat(lists...)
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	program := func(memory int64, statements []string) dealt {
		cells := []string{fillIn(random, makeArrays)}
		for _, statement := range statements {
			cells = append(cells, fillIn(random, statement))
		}
		return dealt{memory, cells}
	}
	third := len(all) / 3
	return []dealt{program(roomy, all[third:]), program(tight, all[:third])}
}

func TestEveryRandomStatementIsValid(t *testing.T) {
	onDevices(t, "cpu:4", roomy)
	random, s := rand.New(rand.NewPCG(1, 1)), observe(t)
	for _, statement := range slices.Concat(plannable, undecided) {
		s.prepare(fillIn(random, makeArrays), fillIn(random, statement))
	}
	for _, layout := range layouts {
		s.prepare("xp.Ones(12, 12, " + layout + ")")
	}
}

// work returns the work of a statement. That is the same each time only after a collection, since a write
// copies the old elements for a dead reader that has not been found yet.
func (s observed) work(statement string) (exchange.Stats, error) {
	meter := engine.StartWatch(&exchange.Detail{Transfers: true})
	err := s.Execute(statement)
	return meter.Stop(), err
}

// state returns all that can be seen of the arrays without computing any, with so many values from each end of a block.
func (s observed) state(values int) (text string) {
	arrays := slices.Clone(interp.Variable(s.Session, "list").([]*xarray.Array))
	for _, name := range []string{"a", "b", "c"} {
		arrays = append(arrays, interp.Variable(s.Session, name).(*xarray.Array))
	}
	for _, a := range arrays {
		text += fmt.Sprintln((*engine.Array)(a).Snapshot(values))
	}
	return text + s.run("%who") + s.run("%tasks")
}

// counted lists the transfers and the kernels.
func counted(work exchange.Stats) (lines []string) {
	for _, e := range work.Journal {
		if e.Activity == exchange.Sends || e.Counted {
			lines = append(lines, fmt.Sprintln(e.Step, e.Device, e.To, e.Bytes, e.Cargo, e.Read, e.Written, taskNumber.ReplaceAllString(e.Name(), "task")))
		}
	}
	return lines
}

// taskNumber matches the parts of a kernel's name that differ between a plan and a run.
var taskNumber = regexp.MustCompile(`task \d+|(statement|In\[\d+\]):`)

func memoryOfAll() (all []xarray.MemoryStats) {
	for id := xarray.Host; id < xarray.NumDevices(); id++ {
		all = append(all, xarray.Memory(id))
	}
	return all
}

const finalValues = `fmt.Println(xp.Try(func() { fmt.Println(a.Float64s(), b.Float64s(), c.Float64s(), list[0].Float64s(), xp.Rand(1, xp.On(xp.Host))) }) != nil)`

func TestAnExplanationIsWhatRunsNextAndChangesNothing(t *testing.T) {
	for seed := range uint64(*plannedRounds) {
		random := rand.New(rand.NewPCG(seed, 1))
		others := deal(random, plannable, undecided, failing)
		for i, program := range deal(random, plannable, undecided, failing) {
			checkExplanations(t, program.memory, program.cells, others[i].cells)
		}
	}
}

func TestAnExplanationLeavesNoTraceInRareConditions(t *testing.T) {
	const start = "xp.Seed(1); a, b, c := xp.Rand(12, 12).Eval(), xp.Rand(12, 12).Eval(), xp.Rand(12, 12).Eval(); list := []*xp.Array{a}; "
	for _, c := range []struct{ condition, explained, then string }{
		{"list[0] = a + b; a[0] = 1", "a[5] = 2; a.Set(3)", "a.Set(4)"}, // a reader has old elements, and would get more
		{"c = a + b", "c.Sum(); c.Max()", "c.Sum()"},                    // it would have been fused before
		{"c = a.WithMode(xp.PartialSum); list[0] = c.Block(1)", "c + 1", "list[0].Set(1)"},
		{"a.Fetch(1); b.Fetch(1)", "xp.Ones(560, xp.On(1)).Eval()", "a.Fetch(1)"}, // copies would be dropped
		{"a.Fetch(1)", "a[:3].Evict(1)", "a.Fetch(1)"},
		{"c = a + b", "c.Eval(); a.Fetch(2)", "c.Eval()"},
		{"c = a * 2", "a.Set(c)", "a[0] = 1"}, // c would read a from then on
	} {
		checkExplanations(t, tight, []string{start + c.condition, c.then}, []string{"", c.explained})
	}
}

// checkExplanations runs a program twice. The second time, each statement is explained first, after one of the others.
func checkExplanations(t *testing.T, memory int64, program, others []string) {
	t.Helper()
	// Every second statement runs under %time, which computes all that it makes, as %explain does. The rest leave arrays Pending.
	timed := func(i int) string { return []string{"%time ", ""}[i%2] + program[i] }
	onDevices(t, "cpu:4", memory)
	plain, states := observe(t, program[0]), map[int]string{}
	for i := 1; i < len(program); i++ {
		xarray.Collect()
		work, _ := plain.work(timed(i)) // an error shows in the state
		states[i] = fmt.Sprintln(counted(work)) + plain.state(72)
	}
	values := plain.run(finalValues)

	onDevices(t, "cpu:4", memory)
	s := observe(t, program[0])
	for i := 1; i < len(program); i++ {
		where := fmt.Sprintf("after\n%s\nand %%explain %s\n", strings.Join(program[:i+1], "\n"), others[i])
		before := s.run("%traffic") + s.state(72)
		xarray.Collect()
		use := memoryOfAll()
		_ = s.Execute("%explain " + others[i]) // some fail, as they would
		planned, ending := interp.Rehearsed(s.Session, program[i])
		if after := memoryOfAll(); !slices.Equal(use, after) {
			t.Fatalf("%sthe memory %v has become %v", where, use, after)
		}
		if after := s.run("%traffic") + s.state(72); after != before {
			t.Fatalf("%sthe state\n%s\nhas become\n%s", where, before, after)
		}
		done, err := s.work(timed(i)) // the explanations have left nothing to collect
		want, got := counted(done), counted(planned)
		if _, cut := errors.AsType[*engine.Cut](ending); cut {
			want, ending = want[:min(len(want), len(got))], err
		}
		// When a device fills up, the collector's timing decides whether Pending arrays are computed early.
		if i%2 == 0 && memory == roomy && (!slices.Equal(got, want) || (ending == nil) != (err == nil)) {
			t.Fatalf("%sthe plan, which ends with %v, is\n%v\nbut what ran, with %v, is\n%v", where, ending, got, err, want)
		}
		if state := fmt.Sprintln(counted(done)) + s.state(72); state != states[i] {
			t.Fatalf("%sthe work and the state are\n%s\nbut with no explanations\n%s", where, state, states[i])
		}
	}
	if got := s.run(finalValues); got != values {
		t.Fatalf("after\n%s\nthe values are\n%s\nbut with no explanations\n%s", strings.Join(program, "\n"), got, values)
	}
}

func TestDryDevicesPlanAsCPUDevicesDo(t *testing.T) {
	for seed := range uint64(*plannedRounds) {
		for _, program := range deal(rand.New(rand.NewPCG(seed, 2)), plannable) {
			got, want := record(t, "dry", program), record(t, "cpu", program)
			for i := range want {
				if got[i] != want[i] {
					t.Fatalf("seed %d, after\n%s\ndry devices give\n%s\nand CPU devices\n%s", seed, strings.Join(program.cells[:i+1], "\n"), got[i], want[i])
				}
			}
		}
	}
}

// record runs a program on a kind of device, and describes the work of each statement and the state after it.
func record(t *testing.T, kind string, program dealt) (records []string) {
	onDevices(t, kind+":4", program.memory)
	s := observe(t, program.cells[0])
	xarray.Collect()
	for _, statement := range program.cells[1:] {
		work, err := s.work(statement)
		clock := cost.NewClock(engine.Topology())
		clock.Run(work.Journal)
		xarray.Collect()
		text := fmt.Sprintln(statement, err, counted(work), clock.Total(), s.state(0), xarray.Memory(0).InUse, xarray.Memory(3).InUse)
		records = append(records, strings.ReplaceAll(text, kind+":", "device:"))
	}
	return records
}
