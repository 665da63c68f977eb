package collective_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/collective"
	xp "github.com/xrepl-go/xrepl/xarray"
)

type comm = collective.Comm

func mentions(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("want an error with %q, got %v", word, err)
		}
	}
}

func succeeds(t *testing.T, f func(c *comm)) {
	t.Helper()
	if err := collective.Run(f); err != nil {
		t.Error(err)
	}
}

// onRankTwo runs odd on rank 2, and on the others an all-reduce in place, which must not write.
func onRankTwo(t *testing.T, odd func(c *comm, a *xp.Array)) error {
	t.Helper()
	whole := xp.Ones(4 * 6).Eval()
	before := whole.Overview()
	err := collective.Run(func(c *comm) {
		if a := whole.Block(c.Rank()); c.Rank() == 2 {
			odd(c, a)
		} else {
			c.AllReduce(a, "sum", collective.Into(a))
		}
	})
	if after := whole.Overview(); after != before {
		t.Errorf("after %v, the array is\n%s", err, after)
	}
	return err
}

func TestOneRankThatGoesWrongFailsTheRunAndChangesNothing(t *testing.T) {
	for want, odd := range map[string]func(c *comm, a *xp.Array){
		"disagree on the call":      func(c *comm, _ *xp.Array) { c.Barrier() },
		"disagree on the op":        func(c *comm, a *xp.Array) { c.AllReduce(a, "max") },
		"disagree on the algorithm": func(c *comm, a *xp.Array) { c.AllReduce(a, "sum", collective.Tree()) },
		"disagree on the shape":     func(c *comm, a *xp.Array) { c.AllReduce(a.Reshape(2, 3), "sum") },
		"disagree on the dtype":     func(c *comm, a *xp.Array) { c.AllReduce(a.AsType(xp.Float32), "sum") },
		"deadlock":                  func(c *comm, a *xp.Array) { c.Send(a, 0) },
		"which has returned":        func(*comm, *xp.Array) {},
		"which has closed":          func(c *comm, _ *xp.Array) { _ = c.Close() },
		"called runtime.Goexit":     func(*comm, *xp.Array) { runtime.Goexit() },
		"rank 2 panicked: boom":     func(*comm, *xp.Array) { panic("boom") },

		`rank 2 panicked: AllReduce: unknown op "avg"`: func(c *comm, a *xp.Array) { c.AllReduce(a, "avg") },
		"the array is nil":                       func(c *comm, _ *xp.Array) { c.AllReduce(nil, "sum") },
		"Along is for":                           func(c *comm, a *xp.Array) { c.AllReduce(a, "sum", collective.Along(0)) },
		"destination has shape [5]":              func(c *comm, a *xp.Array) { c.AllReduce(a, "sum", collective.Into(a.Slice("1:"))) },
		"dtype int8, but":                        func(c *comm, a *xp.Array) { c.AllReduce(a, "sum", collective.Into(a.AsType(xp.Int8))) },
		"no root 4: the ranks are 0 to 3":        func(c *comm, a *xp.Array) { c.Reduce(a, "sum", 4) },
		"no root -1":                             func(c *comm, a *xp.Array) { c.Broadcast(a, -1) },
		"NoRank cannot be a root":                func(c *comm, a *xp.Array) { c.Gather(a, collective.NoRank) },
		"Self cannot be a peer":                  func(c *comm, a *xp.Array) { c.Send(a, collective.Self) },
		"no peer -1":                             func(c *comm, _ *xp.Array) { c.Recv(-1) },
		"[6] does not divide by the 4 ranks":     func(c *comm, a *xp.Array) { c.ReduceScatter(a, "sum") },
		"shape [] has no axis 0":                 func(c *comm, a *xp.Array) { c.Scatter(a.Slice(0), collective.Self) },
		"ndUp is -1":                             func(c *comm, a *xp.Array) { c.AllGather(a, -1) },
		"ndUp is 1000000000":                     func(c *comm, a *xp.Array) { c.AllGather(a, 1e9) },
		"there are 1 counts for 4 ranks":         func(c *comm, a *xp.Array) { c.AllToAllV(a, []int{6}) },
		"send -1 rows to rank 1":                 func(c *comm, a *xp.Array) { c.AllToAllV(a, []int{6, -1, 1, 0}) },
		"[1 1 1 1] add up to 4, but src has 6 r": func(c *comm, a *xp.Array) { c.AllToAllV(a, []int{1, 1, 1, 1}) },
	} {
		mentions(t, onRankTwo(t, odd), want, `rank 3: AllReduce(float64[6], "sum")`)
	}
	succeeds(t, (*comm).Barrier)
}

func TestRanksMustAgreeOnRootsAndRows(t *testing.T) {
	a := xp.Ones(4, 4)
	for want, f := range map[string]func(c *comm){
		"disagree on the root":           func(c *comm) { c.Broadcast(a, collective.Self) },
		"disagree on the ndUp":           func(c *comm) { c.AllGather(a, c.Rank()) },
		"disagree on the shape of a row": func(c *comm) { c.Gather(xp.Ones(1, c.Rank()), 0) },
		"the destination has shape [4 4], but the result has shape [16 4]": func(c *comm) { c.Gather(a, 0, collective.Into(a)) },
	} {
		mentions(t, collective.Run(f), want)
	}
}

func TestRunWrapsTheErrorOfARank(t *testing.T) {
	if err := onRankTwo(t, func(*comm, *xp.Array) { panic(io.EOF) }); !errors.Is(err, io.EOF) {
		t.Errorf("%v does not wrap io.EOF", err)
	}
}

func TestARankMayCorrectARefusedCallAndUseASynonym(t *testing.T) {
	succeeds(t, func(c *comm) {
		a := xp.From(c.Rank(), c.Here())
		if c.Rank() == 1 {
			mentions(t, xp.Try(func() { c.AllReduce(a, "avg") }), "avg")
		}
		if got := c.AllReduce(a, []string{"+", "sum", "ADD", "Sum"}[c.Rank()]).Int(); got != 6 {
			t.Errorf("rank %d got %d", c.Rank(), got)
		}
	})
}

func TestACliqueTellsOfARankWithBadArguments(t *testing.T) {
	err := inClique([]int{0, 1}, func(c *comm) { c.AllReduce(xp.Ones(1), []string{"sum", "avg"}[c.Rank()]) })
	mentions(t, err, `unknown op "avg"`, "AllReduce waits for rank 1")
}

func TestAChainEndsAtNoRankAndTheReceiverGetsACopy(t *testing.T) {
	got, peers := make([]string, 4), []int{collective.NoRank, 0, 1, 2, 3, collective.NoRank}
	s := xp.Measure(func() {
		succeeds(t, func(c *comm) {
			mine := xp.Full(c.Rank(), c.Rank()+1, c.Here())
			arrived := c.Recv(peers[c.Rank()])
			c.Send(mine, peers[c.Rank()+2])
			mine.Set(-1)
			c.Barrier()
			got[c.Rank()] = fmt.Sprint(tensorOrNone(arrived).values)
		})
	})
	if want := []string{"[]", "[0]", "[1 1]", "[2 2 2]"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	want := []xp.Transfer{{From: 0, To: 1, Bytes: 8, Step: 1, Reason: "Send"}, {From: 1, To: 2, Bytes: 16, Step: 2, Reason: "Send"}, {From: 2, To: 3, Bytes: 24, Step: 3, Reason: "Send"}}
	if got := slices.DeleteFunc(s.Transfers, func(t xp.Transfer) bool { return t.To == xp.Host }); !slices.Equal(got, want) {
		t.Errorf("the transfers are %v, want %v", got, want)
	}
}

func TestARingFollowsTheRanksAndNotTheDevices(t *testing.T) {
	s := xp.Measure(func() {
		succeeds(t, func(c *comm) { c.Split(0, -c.Rank()).AllReduce(xp.Ones(100, c.Here()), "sum", collective.Ring()) })
	})
	astray := func(t xp.Transfer) bool { return t.To != (t.From+3)%4 }
	if s.Moved != 6*800 || s.Transfers[len(s.Transfers)-1].Step != 6 || slices.ContainsFunc(s.Transfers, astray) {
		t.Errorf("the transfers are %v", s.Transfers)
	}
}

func TestSourcesWithoutAnAxisAndContributions(t *testing.T) {
	total := xp.Arange(8).Sum()
	succeeds(t, func(c *comm) {
		own := total.Block(c.Rank())
		got := fmt.Sprint(tensorOf(c.AllReduce(own, "sum")), tensorOf(c.AllGather(own, 0)), tensorOf(c.AllGather(own, 2)), tensorOf(c.Scatter(c.Gather(own, 1), 1)))
		if want := fmt.Sprintf("{[] [28]} {[4] [1 5 9 13]} {[4 1] [1 5 9 13]} {[1] [%d]}", 4*c.Rank()+1); got != want {
			t.Errorf("rank %d got %s, want %s", c.Rank(), got, want)
		}
	})
}

func TestARankMayWriteWhatAnotherSends(t *testing.T) {
	a := xp.Arange(16).Eval()
	succeeds(t, func(c *comm) { c.AllToAll(a.Block(c.Rank()), collective.Into(a.Block(3-c.Rank()))) })
	if got, want := a.Ints(), []int{3, 7, 11, 15, 2, 6, 10, 14, 1, 5, 9, 13, 0, 4, 8, 12}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNestedRunsHaveRanksOfTheirOwn(t *testing.T) {
	succeeds(t, func(outer *comm) {
		succeeds(t, func(c *comm) {
			if got := c.AllReduce(xp.From(outer.Rank(), c.Here()), "sum").Int(); got != 4*outer.Rank() {
				t.Errorf("the Run of rank %d gives %d", outer.Rank(), got)
			}
		})
		mentions(t, collective.Run(func(c *comm) { c.Recv(c.Rank()) }), "deadlock")
		outer.Barrier()
	})
}

func TestACommunicatorThatIsGoneIsRefused(t *testing.T) {
	kept := make([]*comm, 4)
	succeeds(t, func(c *comm) { kept[c.Rank()] = c })
	shows(t, "rank 1 of 4 on device 1 Comm(nil)", kept[1], new(comm))
	mentions(t, xp.Try(kept[1].Barrier), "Barrier", "after its Run")
	mentions(t, xp.Try(func() { kept[1].Recv(collective.NoRank) }), "Recv", "after its Run")
	mentions(t, inClique([]int{2}, func(c *comm) { kept[0] = c; _ = c.Close() }), "Close", "is closed")
	mentions(t, xp.Try(func() { kept[0].AllReduce(xp.Ones(1), "sum") }), "AllReduce", "is closed")
	mentions(t, xp.Try(func() { new(comm).Device() }), "Device", "is nil")
	mentions(t, (*comm)(nil).Close(), "Close", "is nil")
	mentions(t, collective.Run(nil), "the function is nil")
}

func TestJoinRefusesAForeignIDAndADeviceThatIsNotThere(t *testing.T) {
	_, err := collective.Join(collective.CliqueID{1}, 1, 0, 0)
	mentions(t, err, "Join", "NewCliqueID did not make this id")
	mentions(t, inClique([]int{4}, (*comm).Barrier), "Join", "device 4")
}
