package ranks

import "time"

// correction is how long the members of a clique wait for a rank whose Join or call has been refused.
// It may try again, but more likely it never comes.
var correction = time.Second

// Refuse notes that the seat's rank meant to make a call, but had bad arguments. A Run needs no such note:
// it sees the rank end, or make another call.
func (s *Seat[T]) Refuse(why error) {
	mu.Lock()
	defer mu.Unlock()
	w := s.group.world
	if w.isRun || s.check() != nil {
		return
	}
	s.member.refusal, w.refused = why, true
	for _, m := range w.members {
		if m.waiting() && m.call.seat.group == s.group && m.call.awaits(s) {
			w.limit(m.call, s)
		}
	}
}

// watch limits a new call's wait for the ranks whose latest calls were refused.
func (w *world[T]) watch(c *wait[T]) {
	if !w.refused {
		return
	}
	for peer := range c.awaited {
		if peer.member.refusal != nil {
			w.limit(c, peer)
		}
	}
}

// limit dooms the world if a refused peer keeps a call waiting. Ranks that were both refused are still in step.
func (w *world[T]) limit(c *wait[T], peer *Seat[T]) {
	if c.retry {
		return
	}
	time.AfterFunc(correction, func() {
		mu.Lock()
		defer mu.Unlock()
		if why := peer.member.refusal; why != nil && c.awaits(peer) {
			w.condemn("%s waits for rank %d, whose own call was refused: %v", c.Name, peer.member.rank, why)
			w.fail()
		}
	})
}
