package collective_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/collective"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/ranks"
	xp "github.com/xrepl-go/xrepl/xarray"
)

var everyDType = []xp.DType{
	xp.Bool, xp.Int8, xp.Int16, xp.Int32, xp.Int64, xp.Uint8, xp.Uint16, xp.Uint32, xp.Uint64,
	xp.Float16, xp.BFloat16, xp.Float32, xp.Float64, xp.Complex64, xp.Complex128,
}

// overNCCL runs some ranks of a clique of that size.
func overNCCL(size int, f func(c *comm), present ...int) error {
	id, err := collective.NewNCCLID()
	errs := make([]error, size)
	var members sync.WaitGroup
	for _, rank := range present {
		members.Go(func() {
			c, err := collective.Join(id, size, rank, rank)
			if errs[rank] = err; err == nil {
				errs[rank] = errors.Join(xp.Try(func() { f(c) }), c.Close())
			}
		})
	}
	members.Wait()
	return errors.Join(err, errors.Join(errs...))
}

// awkward returns six rows that overflow small integers, and have a NaN on rank 1.
func awkward(rank int, dtype xp.DType) *xp.Array {
	a := xp.Arange(12, xp.On(rank)).Mul(rank+1).Mod(7).AsType(dtype).Reshape(6, 2)
	if name := dtype.String(); strings.Contains(name, "int") {
		a = a.Mul(17)
	} else if name != "bool" && rank == 1 {
		a.Slice(2, 1).Set(math.NaN())
	}
	return a
}

func TestACliqueOfNCCLsMeansWhatRunDoes(t *testing.T) {
	useNCCL(t, 3)
	transcript := func(run func(func(*comm)) error) (texts [3]strings.Builder) {
		if err := run(func(c *comm) {
			show := func(values ...any) { fmt.Fprintln(&texts[c.Rank()], values...) }
			for _, dtype := range everyDType {
				a := awkward(c.Rank(), dtype)
				for _, op := range []string{"sum", "prod", "min", "max"} {
					show(dtype, op, c.AllReduce(a, op), c.Reduce(a.T(), op, 1), c.ReduceScatter(a, op), c.ReduceScatter(a.Slice("::2"), op), c.AllReduce(a.Slice(1, 1), op))
				}
				show(c.AllGather(a, 1), c.Broadcast(a.Copy(), 2), c.AllToAll(a.Slice("1:")), c.Gather(a.Slice(fmt.Sprint(":", c.Rank())), 0), c.Scatter(a.Slice(":2"), 1))
				show(c.AllToAllV(a, []int{c.Rank(), 0, 6 - c.Rank()}))
				show(c.SendRecv(a.Slice(0, 1), (c.Rank()+1)%3, (c.Rank()+2)%3), c.SendRecv(a, c.Rank(), c.Rank()), c.AllReduce(a.Slice(":0"), "max"))
				show(c.AllReduce(a, "max", collective.Into(a)) == a, c.Broadcast(a.Slice(0), 1, collective.Into(a.Slice(1))), a)
			}
			c.Barrier()
			part := c.Split(c.Rank()%2, -c.Rank())
			show(part, part.AllGather(xp.Full(c.Rank(), 1), 0), c.Recv(collective.NoRank))
		}); err != nil {
			t.Fatal(err)
		}
		return texts
	}
	want, got := transcript(collective.Run), transcript(func(f func(*comm)) error { return overNCCL(3, f, 0, 1, 2) })
	for rank := range want {
		lines := strings.Split(got[rank].String(), "\n")
		for i, line := range strings.Split(want[rank].String(), "\n") {
			if lines[i] != line {
				t.Fatalf("rank %d, line %d: got %s, want %s", rank, i, lines[i], line)
			}
		}
	}
}

func TestACallThatNCCLHasIsThatCallAlone(t *testing.T) {
	useNCCL(t, 3)
	ncclCalls.ofRankZero = nil
	err := overNCCL(2, func(c *comm) {
		a := xp.Ones(4, xp.Float32, c.Here())
		c.AllReduce(a, "sum")
		c.Reduce(a.AsType(xp.Float16), "prod", 0)
		c.ReduceScatter(a.AsType(xp.Int64), "max")
		c.Broadcast(a, 0)
		c.AllGather(a, 1)
		c.AllToAll(a)
		c.Barrier()
		c.AllReduce(a, "max")
	}, 0, 1)
	shows(t, "AllReduce 16, Reduce 8, ReduceScatter 32, Broadcast 16, AllGather 16, 2 sends and 2 receives, AllReduce 1, AllGather 16 <nil>",
		strings.Join(ncclCalls.ofRankZero, ", "), err)
}

func TestACliqueOfNCCLsRefusesWhatItCannotDoAndGoesOn(t *testing.T) {
	useNCCL(t, 3)
	var kept *comm
	shows(t, "<nil>", overNCCL(1, func(c *comm) {
		a := xp.Ones(2)
		mentions(t, xp.Try(func() { c.AllReduce(a, "sum", collective.Ring()) }), "NCCL chooses the algorithm")
		mentions(t, xp.Try(func() { c.Split(-1, 0) }), "color must not be negative")
		mentions(t, xp.Try(func() { c.Send(a, 0) }), "rank 0 waits for itself")
		kept = c.Split(0, 0)
		shows(t, "[1. 1.]", kept.AllReduce(a, "sum"))
	}, 0))
	mentions(t, xp.Try(kept.Barrier), "closed")
	mentions(t, overNCCL(2, func(c *comm) { c.AllToAllV(xp.Ones(2, 1+c.Rank()), []int{1, 1}) }, 0, 1), "rank 0 sends float64[1 1] and rank 1 sends float64[1 2]")
}

func TestNobodyWaitsForEverInACliqueOfNCCLs(t *testing.T) {
	useNCCL(t, 3)
	alone := func(c *comm) {
		if a := xp.Ones(2); c.Rank() == 0 {
			err := xp.Try(func() { c.AllReduce(a, "sum", collective.Into(a)) })
			mentions(t, xp.Try(c.Barrier), "the clique has failed, in AllReduce")
			shows(t, "[1. 1.]", a)
			panic(err)
		}
	}
	stop := make(chan bool)
	go func() {
		for !ranks.Expecting() {
			time.Sleep(time.Millisecond)
		}
		ranks.Interrupt()
		close(stop)
	}()
	if err := overNCCL(2, alone, 0); !errors.Is(err, ranks.ErrInterrupted) {
		t.Errorf("an interrupted Join gave %v", err)
	}
	<-stop
	t.Setenv("XREPL_NCCL_TIMEOUT", "500ms")
	mentions(t, overNCCL(2, alone, 1), "Join", "have not all made this call within 500ms")
	mentions(t, overNCCL(2, alone, 0, 1), "AllReduce", "have not all made this call within 500ms")
	t.Setenv("XREPL_NCCL_TIMEOUT", "5")
	mentions(t, overNCCL(1, alone, 0), `XREPL_NCCL_TIMEOUT is "5"`)
}

func TestARehearsalPlansNCCLsOwnAndLeavesACliqueAlone(t *testing.T) {
	useNCCL(t, 3)
	shows(t, "<nil>", overNCCL(1, func(c *comm) {
		a := xp.Ones(3).Eval()
		shows(t, "<nil>", engine.Rehearse(func(*engine.Rehearsal) {
			shows(t, "AllReduce: NCCL's own", xp.Measure(func() { collective.AllReduce(a, "sum") }).Transfers[0].Reason)
			mentions(t, xp.Try(func() { c.AllReduce(a, "sum") }), "other processes would take part")
		}))
		shows(t, "[1. 1. 1.]", c.AllReduce(a, "sum"))
	}, 0))
}

func TestNCCLNeedsGPUsAndAnID(t *testing.T) {
	_, err := collective.NewNCCLID()
	mentions(t, err, "NewNCCLID", ":0 is no GPU")
	_, err = collective.Join(collective.CliqueID{1}, 2, 0, xp.Host)
	mentions(t, err, "taken as NCCL's", "host is no GPU")
	_, err = collective.Join(collective.CliqueID{}, 2, 0, 0)
	mentions(t, err, "all zeros")
	_, err = collective.Join(collective.CliqueID{1}, 2, 2, 0)
	mentions(t, err, "rank 2 is out of range")
}

func TestNCCLsOwnCollectivesServeWhereTheyMeanTheSame(t *testing.T) {
	useNCCL(t, 3)
	for _, dtype := range everyDType {
		a := xp.FromBlocks([]*xp.Array{awkward(0, dtype), awkward(1, dtype), awkward(2, dtype)}, 0).Eval()
		for _, name := range ownCalls {
			for _, op := range []string{"sum", "prod", "min", "max"} {
				c, kind := wholeCall{name: name, op: op, root: 1}, dtype.String()
				var got, want *xp.Array
				own, direct := xp.Measure(func() { got = c.on(a) }), xp.Measure(func() { want = c.on(a, collective.Direct()) })
				suits := name == "Broadcast" || name == "AllGather" || !strings.HasSuffix(kind, "16") &&
					(op == "sum" || !strings.HasPrefix(kind, "complex") && (op == "prod" || !strings.HasPrefix(kind, "float")))
				shows(t, fmt.Sprintln(name, op, dtype, want, direct.Moved, suits), fmt.Sprintln(name, op, dtype, got, own.Moved, own.Transfers[0].Reason == name+": NCCL's own"))
			}
		}
	}
}

var ownCalls = []string{"AllReduce", "Reduce", "ReduceScatter", "Broadcast", "AllGather"}

func TestNCCLsOwnCollectivesServeTheLinesOfAGrid(t *testing.T) {
	useNCCL(t, 6)
	for _, layout := range []xp.Layout{xp.Split(0, 1).Grid(2, 3), xp.Split(0, 1).Grid(3, 2), xp.Split(0, 1).Grid(2, 3).Order(1, 0)} {
		a := xp.Arange(36*36).Reshape(36, 36).Reshard(layout).Eval()
		for along := range 2 {
			for _, name := range ownCalls {
				c := wholeCall{name: name, op: "sum", root: 1}
				var got, want *xp.Array
				own := xp.Measure(func() { got = c.on(a, collective.Along(along)) })
				direct := xp.Measure(func() { want = c.on(a, collective.Along(along), collective.Direct()) })
				suits := along == 0 || name != "ReduceScatter" && name != "AllGather"
				shows(t, fmt.Sprintln(layout, along, name, want.Ints(), direct.Moved, suits),
					fmt.Sprintln(layout, along, name, got.Ints(), own.Moved, own.Transfers[0].Reason == name+": NCCL's own"))
			}
		}
	}
}

func TestNCCLsOwnCollectivesServeTheRanksOfASplit(t *testing.T) {
	useNCCL(t, 5)
	got := make([]string, 5)
	traffic := xp.Measure(func() {
		shows(t, "<nil>", collective.Run(func(world *comm) {
			c := world.Split(world.Rank()%2, -world.Rank()) // 4 2 0, and 3 1
			a := xp.Arange(6, xp.On(c.Device())).Add(10 * world.Rank())
			got[world.Rank()] = fmt.Sprint(c.AllReduce(a.Slice(":1"), "sum"), c.Reduce(a.Slice(":1"), "max", 0), c.ReduceScatter(a, "sum").Ints(),
				c.Broadcast(a.Slice(":1").Copy(), 1).Ints(), c.AllGather(a.Slice(":1"), 0).Ints())
		}))
	})
	shows(t, `[60] <nil> [72 75] [20] [40 20 0]
[40] <nil> [46 48 50] [10] [30 10]
[60] <nil> [66 69] [20] [40 20 0]
[40] [30] [40 42 44] [10] [30 10]
[60] [40] [60 63] [20] [40 20 0]`, strings.Join(got, "\n"))
	for _, transfer := range traffic.Transfers {
		if transfer.To != xp.Host && (!strings.HasSuffix(transfer.Reason, ": NCCL's own") || transfer.From%2 != transfer.To%2) {
			t.Errorf("the ledger has %+v", transfer)
		}
	}
}
