package cost

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/topology"
)

// network is the state of the lanes, and scratch for one step.
type network struct {
	lanes []lane // by ID

	used      []int
	route     []topology.Lane
	latencies []float64
	loads     []load
	active    loadHeap
}

type lane struct {
	bandwidth float64
	free      float64 // when it has carried the steps so far
	transfers []int32 // of this step
}

// load is a transfer on one lane.
type load struct {
	transfer int32
	arrives  float64
	// due is the seconds that it would take alone. Once it is under way, it is how much each transfer
	// on the lane will have been served when this one is through.
	due float64
}

// carry sets the end of each transfer of a step, given its start.
func (n *network) carry(t *topology.Topology, transfers []exchange.Entry, spans []span) {
	n.used, n.latencies = n.used[:0], slices.Grow(n.latencies[:0], len(transfers))[:len(transfers)]
	for i := range transfers {
		n.route, n.latencies[i] = t.Route(n.route[:0], transfers[i].Device, transfers[i].To)
		spans[i].end = spans[i].start
		for _, crossed := range n.route {
			l := grownTo(&n.lanes, crossed.ID)
			if len(l.transfers) == 0 {
				l.bandwidth, n.used = crossed.Bandwidth, append(n.used, crossed.ID)
			}
			l.transfers = append(l.transfers, int32(i))
		}
	}
	for _, id := range n.used {
		l := &n.lanes[id]
		n.loads = n.loads[:0]
		for _, i := range l.transfers {
			n.loads = append(n.loads, load{i, max(spans[i].start, l.free), float64(transfers[i].Bytes) / l.bandwidth})
		}
		l.free, l.transfers = n.share(spans), l.transfers[:0]
	}
	for i, latency := range n.latencies {
		spans[i].end += latency
	}
}

// share serves n.loads in equal shares, delays the ends of their spans to suit, and returns when the last is through.
func (n *network) share(spans []span) (now float64) {
	slices.SortFunc(n.loads, func(a, b load) int { return cmp.Compare(a.arrives, b.arrives) })
	served := 0.0 // to each transfer, had it been under way all the time
	for waiting := n.loads; len(waiting)+len(n.active) > 0; {
		sharers, next := float64(len(n.active)), math.Inf(1)
		if sharers > 0 {
			next = now + (n.active[0].due-served)*sharers
		}
		if len(waiting) > 0 && waiting[0].arrives < next {
			l := &waiting[0]
			if sharers > 0 {
				served += (l.arrives - now) / sharers
			}
			now, l.due, waiting = l.arrives, served+l.due, waiting[1:]
			heap.Push(&n.active, l)
			continue
		}
		l := heap.Pop(&n.active).(*load)
		now, served = next, l.due
		spans[l.transfer].end = max(spans[l.transfer].end, now)
	}
	return now
}

// loadHeap has the load that is due first on top.
type loadHeap []*load

func (h *loadHeap) Len() int           { return len(*h) }
func (h *loadHeap) Less(i, j int) bool { return (*h)[i].due < (*h)[j].due }
func (h *loadHeap) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *loadHeap) Push(l any)         { *h = append(*h, l.(*load)) }

func (h *loadHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
