package ranks

import (
	"cmp"
	"errors"
	"fmt"
)

// Call is what a rank asks for.
type Call struct {
	Name      string // "AllReduce"
	Arguments string // for reports: "float64[17], sum"
	Terms     []Term // on which all ranks of a meeting must agree; calls of one name have the same list
}

// Term is one thing that ranks must agree on.
type Term struct{ What, Value string }

// wait is a call in progress. It has one part for a meeting, and one each for a send and a receive.
type wait[T any] struct {
	Call
	seat  *Seat[T]
	value T
	retry bool // the rank's previous call was refused

	// The parts that are not yet matched.
	meeting  bool
	to, from *Seat[T]

	working int           // matched parts whose work is not done
	err     error         // of the first whose work failed
	idle    chan struct{} // signalled whenever working falls to zero

	color, key int // of a Split
	split      *Seat[T]
}

func (c *wait[T]) String() string {
	text := c.Name
	if c.Arguments != "" {
		text += "(" + c.Arguments + ")"
	}
	if c.seat == c.seat.member.first {
		return text
	}
	ranks := make([]int, c.seat.Size())
	for i, s := range c.seat.group.seats {
		ranks[i] = s.member.rank
	}
	return fmt.Sprintf("%s in the group of %s", text, named(ranks))
}

func (c *wait[T]) unmatched() bool { return c.meeting || c.to != nil || c.from != nil }

// awaits reports whether the call cannot end before a peer in its group makes another.
func (c *wait[T]) awaits(peer *Seat[T]) bool {
	if !c.meeting {
		return peer == c.to || peer == c.from
	}
	theirs := peer.call()
	return theirs == nil || !theirs.meeting
}

// awaited yields the seats that the call awaits.
func (c *wait[T]) awaited(yield func(*Seat[T]) bool) {
	peers := []*Seat[T]{c.to, c.from}
	if c.meeting {
		peers = c.seat.group.seats
	}
	for _, peer := range peers {
		if peer != nil && c.awaits(peer) && !yield(peer) {
			return
		}
	}
}

// call returns the call that is in progress at this seat, or nil.
func (s *Seat[T]) call() *wait[T] {
	if c := s.member.call; c != nil && c.seat == s {
		return c
	}
	return nil
}

// match is calls that have found each other, and the work that they came for.
type match[T any] struct {
	calls []*wait[T]
	work  func() error
}

// perform makes a call, does the work of the matches that it completes, and waits for the rest.
func (s *Seat[T]) perform(c *wait[T], find func() []match[T]) error {
	matches, err := s.enter(c, find)
	if err != nil {
		return err
	}
	defer s.leave()
	runAll(matches)
	for failed := s.group.world.failed; ; {
		select {
		case <-c.idle:
		case <-failed:
			failed = nil
		}
		if ended, err := c.outcome(); ended {
			return err
		}
	}
}

// enter records a call, and calls find under the lock unless the world is doomed.
func (s *Seat[T]) enter(c *wait[T], find func() []match[T]) (matches []match[T], err error) {
	mu.Lock()
	defer mu.Unlock()
	if err := s.check(); err != nil {
		return nil, err
	}
	w := s.group.world
	c.seat, c.idle, s.member.call = s, make(chan struct{}, 1), c
	c.retry, s.member.refusal = s.member.refusal != nil, nil
	w.calls++
	live[w] = true
	if w.doom == nil {
		matches = find()
	}
	for _, m := range matches {
		for _, matched := range m.calls {
			matched.working++
		}
	}
	w.examine(s.member)
	w.watch(c)
	w.settle()
	return matches, nil
}

func (s *Seat[T]) leave() {
	mu.Lock()
	defer mu.Unlock()
	w := s.group.world
	s.member.call = nil
	if w.calls--; w.calls == 0 && !w.isRun {
		delete(live, w)
	}
}

// outcome reports whether the call is over. Work that has begun is always waited for, since it may write what the call brought.
func (c *wait[T]) outcome() (ended bool, err error) {
	mu.Lock()
	defer mu.Unlock()
	switch w := c.seat.group.world; {
	case c.working > 0:
		return false, nil
	case !c.unmatched():
		return true, c.err
	case isClosed(w.failed):
		return true, w.doom
	}
	return false, nil
}

var errWorkPanicked = errors.New("the rank that did the work of this call panicked")

// runAll does the work of each match. None is left waiting if one panics.
func runAll[T any](matches []match[T]) {
	if len(matches) == 0 {
		return
	}
	defer runAll(matches[1:])
	err := errWorkPanicked
	defer func() { matches[0].finish(err) }()
	err = matches[0].work()
}

func (m match[T]) finish(err error) {
	mu.Lock()
	defer mu.Unlock()
	for _, c := range m.calls {
		c.err = cmp.Or(c.err, err)
		if c.working--; c.working == 0 {
			select {
			case c.idle <- struct{}{}:
			default:
			}
		}
	}
}
