package collective_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/xrepl-go/xrepl/collective"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// storiesOf returns the story of each step of some work, after checking that its parcels add up to its transfers.
func storiesOf(t *testing.T, work func()) (stories []*exchange.Story) {
	t.Helper()
	meter := engine.StartWatch(&exchange.Detail{Stories: true})
	work()
	var sent []map[[2]int]int64
	for _, e := range meter.Stop().Journal {
		if e.Activity != exchange.Sends {
			continue
		}
		if e.Step > len(stories) {
			stories, sent = append(stories, e.Story), append(sent, map[[2]int]int64{})
		}
		sent[e.Step-1][[2]int{e.Device, e.To}] += e.Bytes
	}
	for step, story := range stories {
		told := map[[2]int]int64{}
		for _, p := range story.Parcels {
			told[[2]int{p.From, p.To}] += int64(p.Region.Size() * p.DType.Size())
		}
		if story.MoreParcels == 0 && !maps.Equal(told, sent[step]) {
			t.Errorf("step %d tells of %v, but sent %v", step+1, told, sent[step])
		}
	}
	if (len(stories) > 0) != (len(xp.Devices()) > 1) {
		t.Errorf("there are %d steps", len(stories))
	}
	return stories
}

// checkValues compares all that stories have read with what their chunks' indices and ranks say.
func checkValues(t *testing.T, stories []*exchange.Story, element func(c *exchange.Chunk, index []int) int64) {
	t.Helper()
	for step, story := range stories {
		var chunks []*exchange.Chunk
		for _, p := range story.Parcels {
			if chunks = append(chunks, p.Chunk); p.Values == nil && p.Region.Size() <= 16 {
				t.Errorf("step %d has not read %v", step+1, p.Region)
			}
		}
		for _, h := range slices.Concat(story.Before, story.After) {
			for _, held := range h.Held {
				chunks = append(chunks, held.Chunk)
			}
		}
		for _, c := range chunks {
			for n := range len(c.Values) / c.DType.Size() {
				var index []int
				for _, along := range c.Region.Slab(n, 1) {
					index = append(index, along.Start)
				}
				if got, want := kernel.ScalarAt(c.Values, c.DType, n).Int64(), element(c, index); got != want {
					t.Fatalf("step %d shows %d at %v of ranks %b, want %d", step+1, got, index, c.Ranks, want)
				}
			}
		}
	}
}

func TestStoriesOfCollectivesTellWhatRan(t *testing.T) {
	const length = 7
	type options = []collective.Option
	calls := map[string]func(*xp.Array, options){
		"AllReduce":     func(a *xp.Array, o options) { collective.AllReduce(a, "sum", o...) },
		"Reduce":        func(a *xp.Array, o options) { collective.Reduce(a, "sum", 0, o...) },
		"ReduceScatter": func(a *xp.Array, o options) { collective.ReduceScatter(a, "sum", o...) },
		"Scan":          func(a *xp.Array, o options) { collective.Scan(a, "sum", o...) },
		"Scan in place": func(a *xp.Array, o options) { collective.Scan(a, "sum", append(o, collective.Into(a))...) },
		"Broadcast":     func(a *xp.Array, o options) { collective.Broadcast(a, 0, o...) },
		"AllToAll":      func(a *xp.Array, o options) { collective.AllToAll(a, o...) },
		"Shift":         func(a *xp.Array, o options) { collective.Shift(a, 2, o...) },
		"AllGather":     func(a *xp.Array, o options) { collective.AllGather(a, o...) },
		"Gather":        func(a *xp.Array, o options) { collective.Gather(a, 0, o...) },
	}
	onEachRig(t, func(t *testing.T) {
		ranks := len(xp.Devices())
		for name, call := range calls {
			for n, algorithm := range []collective.Option{collective.Ring(), collective.Tree(), collective.Direct()} {
				t.Run(fmt.Sprint(name, n), func(t *testing.T) {
					a := xp.Arange(ranks * length).Eval()
					stories := storiesOf(t, func() { call(a, options{algorithm}) })
					checkValues(t, stories, func(c *exchange.Chunk, index []int) (sum int64) {
						if name == "AllGather" || name == "Gather" {
							return int64(index[0])
						}
						for rank := range ranks {
							sum += int64(c.Ranks.Bit(rank)) * int64(rank*length+index[0])
						}
						return sum
					})
					if name == "AllReduce" && ranks > 1 {
						checkAllHaveAll(t, stories[len(stories)-1].After, ranks, length)
					}
				})
			}
		}
	})
}

func checkAllHaveAll(t *testing.T, holders []exchange.Holder, ranks, length int) {
	complete := 0
	for _, h := range holders {
		for _, held := range h.Held {
			if held.Ranks.Int64() == 1<<ranks-1 {
				complete += held.Region.Size()
			}
		}
	}
	if complete != ranks*length {
		t.Errorf("in the end the ranks hold %d complete sums, want %d", complete, ranks*length)
	}
}

func TestStoriesOfTheMoverTellWhatRan(t *testing.T) {
	shape := []int{6, 6, 2}
	onEachRig(t, func(t *testing.T) {
		for name, work := range map[string]func(a *xp.Array){
			"pencils": func(a *xp.Array) { a.Reshard(xp.Pencil(1)) },
			"a view":  func(a *xp.Array) { a.Slice("::-1").T().Reshard(xp.Cyclic(1, 1)) },
			"halos":   func(a *xp.Array) { a.Slice("1:").Sub(a.Slice(":-1")).Eval() },
			"stencil": func(a *xp.Array) { a.Slice("1:-1").Set(a.Slice("2:").Add(a.Slice(":-2"))) },
		} {
			t.Run(name, func(t *testing.T) {
				a := xp.Arange(plan.Size(shape)).Reshape(shape...).Eval()
				checkValues(t, storiesOf(t, func() { work(a) }), func(_ *exchange.Chunk, i []int) int64 { return int64(12*i[0] + 2*i[1] + i[2]) })
			})
		}
	})
}

func TestNobodyGetsAStoryUnasked(t *testing.T) {
	meter := engine.StartWatch(&exchange.Detail{Transfers: true})
	collective.AllReduce(xp.Arange(8), "sum").Reshard(xp.Split())
	journal := meter.Stop().Journal
	if len(journal) == 0 || slices.ContainsFunc(journal, func(e exchange.Entry) bool { return e.Story != nil }) {
		t.Errorf("the journal is %v", journal)
	}
}
