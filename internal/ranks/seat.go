package ranks

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// group is ranks that make their collective calls together.
type group[T any] struct {
	world   *world[T]
	seats   []*Seat[T]
	seatOf  map[*member[T]]*Seat[T]
	arrived []*wait[T] // at the next meeting, in the order of arrival
}

func (g *group[T]) add(m *member[T]) *Seat[T] {
	s := &Seat[T]{group: g, member: m, rank: len(g.seats)}
	if g.seatOf == nil {
		g.seatOf = map[*member[T]]*Seat[T]{}
	}
	g.seats, g.seatOf[m] = append(g.seats, s), s
	return s
}

// Seat is one rank's place in a group.
type Seat[T any] struct {
	group  *group[T]
	member *member[T]
	rank   int
	closed bool
}

// Rank returns the seat's number in its group.
func (s *Seat[T]) Rank() int { return s.rank }

// Size returns the number of seats in the group.
func (s *Seat[T]) Size() int { return len(s.group.seats) }

const closedIt = "closed the communicator"

// left says how the seat was given up, or nothing if it was not.
func (s *Seat[T]) left() string {
	if s.closed || s.member.first.closed {
		return closedIt
	}
	return s.member.end
}

// checkHeld refuses a seat that was given up.
func (s *Seat[T]) checkHeld() error {
	switch s.left() {
	case "":
		return nil
	case closedIt:
		return errors.New("the communicator is closed")
	}
	return fmt.Errorf("the communicator is used after its Run: the function of rank %d has ended", s.member.rank)
}

// Check refuses a seat from which no call can be made now.
func (s *Seat[T]) Check() error {
	mu.Lock()
	defer mu.Unlock()
	return s.check()
}

func (s *Seat[T]) check() error {
	if err := s.checkHeld(); err != nil {
		return err
	}
	if w := s.group.world; isClosed(w.failed) {
		return w.doom
	}
	if call := s.member.call; call != nil {
		return fmt.Errorf("two goroutines use the communicator of rank %d at once: the other is in %v", s.member.rank, call)
	}
	return nil
}

// Close gives up the seat; a rank's first seat takes all its others with it. Ranks that wait for any of them fail.
func (s *Seat[T]) Close() error {
	mu.Lock()
	defer mu.Unlock()
	if err := s.checkHeld(); err != nil {
		return err
	}
	w := s.group.world
	s.closed = true
	if s == s.member.first && !w.isRun {
		s.member.end = closedIt
	}
	w.departed(s.member)
	return nil
}

// Split is a meeting after which the ranks of each color have a group, in the order of their keys and then of their ranks.
func (s *Seat[T]) Split(color, key int) (*Seat[T], error) {
	own := &wait[T]{Call: Call{Name: "Split", Arguments: fmt.Sprintf("color %d, key %d", color, key)}, color: color, key: key}
	err := s.meet(own, func(all []*wait[T]) error {
		slices.SortStableFunc(all, func(a, b *wait[T]) int { return cmp.Compare(a.key, b.key) })
		groups := map[int]*group[T]{}
		for _, c := range all {
			if groups[c.color] == nil {
				groups[c.color] = &group[T]{world: s.group.world}
			}
			c.split = groups[c.color].add(c.seat.member)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return own.split, nil
}
