package collective_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/collective"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func shows(t *testing.T, want string, got ...any) {
	t.Helper()
	if text := strings.TrimSuffix(fmt.Sprintln(got...), "\n"); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func TestTheLedgerShowsEachStepOnEveryRoute(t *testing.T) {
	onEachRig(t, func(t *testing.T) {
		n := xp.NumDevices()
		a := xp.Arange(n*35, xp.Int32).Reshape(n*5, 7)
		depth := int(math.Ceil(math.Log2(float64(n))))
		for name, steps := range map[string]int{"ring": 2 * (n - 1), "tree": 2 * depth, "direct": 2 * min(n-1, 1)} {
			stats := xp.Measure(func() { collective.AllReduce(a, "sum", algorithms[name]) })
			seen := map[[3]int]bool{}
			for _, transfer := range stats.Transfers {
				message := [3]int{transfer.Step, transfer.From, transfer.To}
				if transfer.Reason != fmt.Sprintf("AllReduce: %s step %d of %d", name, transfer.Step, steps) || seen[message] {
					t.Errorf("%s of %d steps has %+v", name, steps, transfer)
				}
				seen[message] = true
			}
			shows(t, fmt.Sprint(name, " ", 2*(n-1)*35*4, " 0 0"), name, stats.Moved, stats.HostMoved, stats.Overhead)
		}
	})
}

func TestByDefaultOnlyWhatARankLacksMoves(t *testing.T) {
	for _, values := range []int{8, 1 << 15} {
		a := xp.Arange(4*values, xp.Int32).Eval()
		for name, quarters := range map[string]int{
			"AllReduce": 24, "Reduce": 12, "ReduceScatter": 12, "Broadcast": 12, "AllGather": 48, "Gather": 12, "Scatter": 0, "AllToAll": 12, "Shift": 16,
		} {
			stats := xp.Measure(func() { wholeCall{name: name, op: "sum", root: 1, by: 3}.on(a) })
			shows(t, fmt.Sprint(name, " ", quarters*values), name, stats.Moved)
		}
	}
	a := xp.Arange(8).Fetch(2)
	shows(t, "0", xp.Measure(func() { collective.Gather(a, 2) }).Moved)
}

func TestTheDefaultFollowsTheSizeAndTheRoute(t *testing.T) {
	chosen := func(values int, dtype xp.DType) string {
		a := xp.Ones(4*values, dtype).Eval()
		return strings.Fields(xp.Measure(func() { collective.AllReduce(a, "sum") }).Transfers[0].Reason)[1]
	}
	shows(t, "tree direct", chosen(8, xp.Float32), chosen(8, xp.Float16))
	rig{4, device.Paired, usual.memory}.use(t)
	shows(t, "ring", chosen(1<<14, xp.Float32))
}

func TestAllRanksGetTheSameBits(t *testing.T) {
	onEachRig(t, func(t *testing.T) {
		a := xp.Arange(xp.NumDevices()*101, xp.Float32).Sin().Mul(9).Exp()
		for name, algorithm := range algorithms {
			sum := collective.AllReduce(a, "sum", algorithm)
			for rank := range xp.NumDevices() {
				if !slices.Equal(sum.Block(rank).Copy().Float32s(), sum.Float32s()) {
					t.Errorf("%s: rank %d differs from rank 0", name, rank)
				}
			}
		}
	})
}

func TestResultsKeepEveryDType(t *testing.T) {
	for name, algorithm := range algorithms {
		for _, dtype := range []xp.DType{xp.Int8, xp.Uint16, xp.Uint64, xp.Float16, xp.BFloat16, xp.Float64, xp.Complex64, xp.Complex128} {
			a := xp.From([]int{1, 4, 3, 1, 2, 2, 1, 5}).AsType(dtype)
			for op, want := range map[string][]complex128{"ADD": {7, 12}, "Product": {6, 40}, "maximum": {3, 5}, "Min": {1, 1}} {
				got := collective.AllReduce(a, op, algorithm)
				shows(t, fmt.Sprint(name, " ", dtype, want), name, fmt.Sprint(got.DType(), got.Complex128s()))
			}
		}
		flags := xp.From([]bool{true, false, true, true, true, false, true, false})
		shows(t, "[true true] [true false]", collective.AllReduce(flags, "+", algorithm).Bools(), collective.AllReduce(flags, "*", algorithm).Bools())
		shows(t, "[-112]", collective.AllReduce(xp.Full(100, 4, xp.Int8), "+", algorithm))
		shows(t, "[NaN]", collective.AllReduce(xp.From([]float64{1, 2, math.NaN(), 3}), "max", algorithm).Float64s())
	}
}

func TestByDefaultHalfFloatsAreRoundedOnce(t *testing.T) {
	shows(t, "[2050]", collective.AllReduce(xp.From([]float32{2048, 1, 0, 1}).AsType(xp.Float16), "sum").Ints())
	many := xp.Ones(70, xp.Float16, xp.Cyclic(0, 1).On(slices.Repeat([]int{0, 1}, 35)...))
	many.Slice(0).Set(2048)
	many.Slice(1).Set(0)
	shows(t, "[2116]", collective.AllReduce(many, "sum").Ints())

	// Each contribution is beyond the range of the dtype, and their sum is not.
	partial := xp.From([]float32{6e4, 6e4, -6e4, -6e4, 1, 1, 1, 1}).AsType(xp.Float16).Sum()
	sum := collective.AllReduce(partial, "sum", collective.Ring())
	shows(t, "float16 4", sum.DType(), sum.Int())
}

func TestARanksBufferInAPartialArrayIsItsContribution(t *testing.T) {
	total := xp.Arange(8).Sum()
	shows(t, "28 13 [1 6 15 28]", collective.AllReduce(total, "sum").Int(), collective.AllReduce(total, "max").Int(), collective.Scan(total, "sum").Ints())
	shows(t, "true", total.Mode() == xp.PartialSum)
	collective.AllReduce(total, "sum", collective.Into(total))
	shows(t, "28 true", total.Int(), total.Mode() == xp.Replica)

	rows := xp.Arange(16).Reshape(4, 4).Reshard(xp.Split(0, 1).Grid(2, 2)).Sum(1)
	shows(t, "[6 22 38 54] [6 22 38 54]", collective.AllReduce(rows, "sum", collective.Along(1)).Ints(), collective.ReduceScatter(rows, "sum", collective.Along(1)).Ints())
}

func TestAResultKeepsTheGridForTheNextAlong(t *testing.T) {
	a := xp.Arange(8).Reshape(2, 4).Reshard(xp.Split(0, 1).Grid(2, 2))
	for first, second := range []int{1, 0} {
		sum := collective.AllReduce(collective.AllReduce(a, "sum", collective.Along(first)), "sum", collective.Along(second))
		shows(t, "[1 2] [12 16]", sum.Shape(), sum.Ints())
	}
}

func TestAResultThatCanLieAsItsSourceDoes(t *testing.T) {
	for _, layout := range []xp.Layout{xp.Split(1).Order(1, 0), xp.Cyclic(0, 1), xp.Pencil(0, 1).On(3, 1, 0, 2)} {
		a := xp.Ones(16, 8, layout)
		for _, result := range []*xp.Array{collective.Scan(a, "sum"), collective.Shift(a, 1), collective.AllToAll(a)} {
			shows(t, a.Layout().String(), result.Layout())
		}
	}
	shows(t, "[] [3]", collective.Shift(xp.From(1, xp.Replicated()), 1).Shape(), collective.Shift(xp.Ones(3, xp.Replicated()), 1).Shape())
}

func TestIntoIsAWrite(t *testing.T) {
	a, dest := xp.Arange(8), xp.Zeros(4, xp.Int64, xp.On(0)).Fetch(1)
	collective.AllReduce(a, "sum", collective.Into(dest.Slice("::-2")))
	shows(t, "[0 16 0 12] 2 Invalid", dest.Ints(), dest.Blocks()[0].Version, dest.StateOn(1))
}

func TestBlocksMayBeMoreThanRanksWhereAllOfTheArrayMoves(t *testing.T) {
	a := xp.Arange(3000, xp.Cyclic(0, 2))
	shows(t, "true true", xp.Equal(collective.Gather(a, 1001), a), xp.Equal(collective.Scatter(a), a))
	shows(t, "[400 400]", collective.AllReduce(xp.Ones(800, xp.Cyclic(0, 2)), "sum").Ints())
	shows(t, "[700]", collective.AllReduce(xp.Ones(700*700, xp.Cyclic(0, 700)), "sum").Slice(":1").Ints())
}

func TestAnAllReduceInPlaceNeedsLittleMemory(t *testing.T) {
	const block = 1 << 20
	for _, route := range []device.Route{device.Paired, device.Direct} {
		rig{8, route, block + block/4}.use(t)
		a := xp.Ones(block/4, xp.Int32, xp.Replicated()).Eval()
		collective.AllReduce(a, "sum", collective.Into(a))
		collective.AllReduce(a, "sum", collective.Into(a), collective.Ring())
		before := a.Overview()
		err := xp.Try(func() { collective.Shift(a, 1, collective.Into(a)) })
		shows(t, "64 64 true true", a.Min().Int(), a.Max().Int(), err != nil && strings.Contains(err.Error(), "out of memory"), a.Overview() == before)
	}
}

func TestABadCallOnAWholeArrayNamesItsFaultAndChangesNothing(t *testing.T) {
	a, dest := xp.Arange(8).Eval(), xp.Zeros(2, xp.Int64).Eval()
	into, state := collective.Into(dest), func() string { return a.Overview() + dest.Overview() }
	readOnly := (*xp.Array)((*engine.Array)(dest).ReadOnly(errors.New("it is only to be read")))
	partial := xp.Ones(2, xp.Split(xp.Whole, xp.Whole).Grid(2, 2)).WithMode(xp.PartialSum)
	before := state()
	for want, call := range map[string]func(){
		`AllReduce: unknown op "avg"`:                   func() { collective.AllReduce(a, "avg", into) },
		"Reduce: there is no root 4":                    func() { collective.Reduce(a, "sum", 4, into) },
		"Broadcast: there is no root -1":                func() { collective.Broadcast(a, -1, into) },
		"Gather: Self cannot be the root":               func() { collective.Gather(a, collective.Self) },
		"Gather: there is no root 9":                    func() { collective.Gather(a, 9) },
		"rank 0 has [2] and rank 1 has [1]":             func() { collective.Scan(xp.Ones(5), "sum") },
		"shape [2], but the result has shape [8]":       func() { collective.AllGather(a, into) },
		"dtype int64, but the result has dtype float64": func() { collective.AllReduce(xp.Ones(8), "sum", into) },
		"Along(1) names no dimension of the grid [4]":   func() { collective.Shift(a, 1, collective.Along(1)) },
		"Along(-1) names no dimension":                  func() { collective.Shift(a, 1, collective.Along(-1)) },
		"Along(0) needs a grid":                         func() { collective.AllGather(xp.Ones(20, xp.Cyclic(0, 2)), collective.Along(0)) },
		"two grid dimensions":                           func() { collective.Scatter(a, collective.Along(0), collective.Along(0)) },
		"two algorithms are named, ring and tree":       func() { collective.AllReduce(a, "sum", into, collective.Ring(), collective.Tree()) },
		"two destinations":                              func() { collective.AllReduce(a, "sum", into, into) },
		"Into: the array is nil":                        func() { collective.AllToAll(a, collective.Into(nil)) },
		"Scatter: the array is nil":                     func() { collective.Scatter(nil) },
		"shape [] has no axis 0":                        func() { collective.ReduceScatter(a.Sum(), "sum") },
		"only to be read":                               func() { collective.AllReduce(a, "sum", collective.Into(readOnly)) },
		"combine them first":                            func() { collective.AllReduce(partial, "sum", collective.Along(0)) },
		"1500 ranks are more than the limit of 1024":    func() { collective.AllGather(xp.Ones(3000, xp.Cyclic(0, 2))) },
	} {
		mentions(t, xp.Try(call), want)
	}
	shows(t, before, state())
}
