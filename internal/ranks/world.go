package ranks

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// hearing is how long a doomed world waits for its ranks to reach a call or to end.
var hearing = 500 * time.Millisecond

// mu guards every world and clique. No work is done under it.
var mu sync.Mutex

// world is the ranks that fail together.
type world[T any] struct {
	members []*member[T]
	isRun   bool
	calls   int  // in progress
	refused bool // whether any call ever was

	doom    *Failure      // without its report, until failed is closed
	timer   *time.Timer   // ends the hearing
	failed  chan struct{} // closed when doom is complete
	stopped chan struct{} // closed by Interrupt
}

// member is one rank of a world.
type member[T any] struct {
	rank    int
	first   *Seat[T] // in the group of all
	refusal error    // of its latest call, if that was refused
	call    *wait[T] // in progress, or nil
	end     string   // how it ended: "returned"; empty until then
	last    string   // the value with which it panicked
}

// newWorld returns the seats of a world's first group.
func newWorld[T any](size int, isRun bool) (*world[T], []*Seat[T]) {
	w := &world[T]{isRun: isRun, failed: make(chan struct{}), stopped: make(chan struct{})}
	g := &group[T]{world: w}
	for rank := range size {
		w.members = append(w.members, &member[T]{rank: rank})
		w.members[rank].first = g.add(w.members[rank])
	}
	return w, g.seats
}

// waiting reports whether the member is in a call that another has yet to match.
func (m *member[T]) waiting() bool { return m.call != nil && m.call.unmatched() }

func (m *member[T]) busy() bool { return m.end == "" && !m.waiting() }

// condemn dooms the world, unless it is doomed already.
func (w *world[T]) condemn(format string, args ...any) {
	if w.doom != nil {
		return
	}
	w.doom = &Failure{reason: fmt.Sprintf(format, args...)}
	w.timer = time.AfterFunc(hearing, func() {
		mu.Lock()
		defer mu.Unlock()
		w.fail()
	})
}

// settle fails a doomed world once nothing more is to be learnt of its ranks.
func (w *world[T]) settle() {
	if w.doom != nil && !slices.ContainsFunc(w.members, (*member[T]).busy) {
		w.fail()
	}
}

// fail completes the failure of a doomed world, which ends every wait.
func (w *world[T]) fail() {
	if isClosed(w.failed) {
		return
	}
	w.timer.Stop()
	for _, m := range w.members {
		doing := m.doing()
		if !strings.HasSuffix(w.doom.reason, m.last) {
			doing += ": " + m.last
		}
		w.doom.doings = append(w.doom.doings, doing)
	}
	close(w.failed)
}

func (m *member[T]) doing() string {
	switch {
	case m.call != nil && m.end != "":
		return m.end + " during " + m.call.String()
	case m.call != nil:
		return m.call.String()
	case m.end != "":
		return m.end
	case m.refusal != nil:
		return "busy since a call of its own was refused"
	}
	return "busy outside the communicator"
}

// examine dooms the world if a member that has begun to wait can never go on. Any new cycle passes through it.
func (w *world[T]) examine(start *member[T]) {
	seen := map[*member[T]]bool{}
	for todo := []*member[T]{start}; len(todo) > 0 && w.doom == nil; todo = todo[1:] {
		for peer := range todo[0].call.awaited {
			switch m := peer.member; {
			case peer.left() != "":
				w.abandoned(todo[0], peer)
			case m == start && len(seen) == 0:
				w.condemn("deadlock: rank %d waits for itself", m.rank)
			case m == start:
				w.condemn("deadlock: ranks wait for each other")
			case m.waiting() && !seen[m]:
				seen[m], todo = true, append(todo, m)
			}
		}
	}
}

// departed dooms the world if a call is left stranded, now that a member has ended or closed a seat.
func (w *world[T]) departed(gone *member[T]) {
	for _, m := range w.members {
		if !m.waiting() {
			continue
		}
		if how := m.call.seat.left(); how != "" {
			w.condemn("rank %d %s while another goroutine of its own was in a call", m.rank, how)
		}
		if peer := m.call.seat.group.seatOf[gone]; peer != nil && peer.left() != "" && m.call.awaits(peer) {
			w.abandoned(m, peer)
		}
	}
	w.settle()
}

func (w *world[T]) abandoned(m *member[T], by *Seat[T]) {
	w.condemn("%s waits for rank %d, which has %s", m.call.Name, by.member.rank, by.left())
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
