package ranks

// Meet waits until every rank of the group has made the same call. The last to arrive calls its work
// with the values of all, by rank, and all return that error. It does not fail the world.
func (s *Seat[T]) Meet(call Call, value T, work func(values []T) error) error {
	return s.meet(&wait[T]{Call: call, value: value}, func(all []*wait[T]) error {
		values := make([]T, len(all))
		for rank, c := range all {
			values[rank] = c.value
		}
		return work(values)
	})
}

func (s *Seat[T]) meet(c *wait[T], work func(all []*wait[T]) error) error {
	c.meeting = true
	return s.perform(c, func() []match[T] {
		g := s.group
		g.arrived = append(g.arrived, c)
		if what := c.differsFrom(g.arrived[0].Call); what != "" {
			g.world.condemn("the ranks disagree on the %s", what)
			return nil
		}
		if len(g.arrived) < len(g.seats) {
			return nil
		}
		calls, byRank := g.arrived, make([]*wait[T], len(g.seats))
		for _, c := range calls {
			byRank[c.seat.rank], c.meeting = c, false
		}
		g.arrived = nil
		return []match[T]{{calls, func() error { return work(byRank) }}}
	})
}

// differsFrom names the first thing on which two calls disagree, or nothing.
func (c Call) differsFrom(other Call) string {
	if c.Name != other.Name {
		return "call"
	}
	for i, term := range c.Terms {
		if term != other.Terms[i] {
			return term.What
		}
	}
	return ""
}

// Nobody is the peer of a send or a receive that does not take place.
const Nobody = -1

// Exchange sends to one rank of the group and receives from one, in whichever order they come; either may be
// Nobody, or the caller. The later of each pair calls its deliver with both values, and both return that error.
func (s *Seat[T]) Exchange(call Call, value T, to, from int, deliver func(sender, receiver T) error) error {
	if to == Nobody && from == Nobody {
		return s.Check()
	}
	c := &wait[T]{Call: call, value: value, to: s.peer(to), from: s.peer(from)}
	return s.perform(c, func() (matches []match[T]) {
		pair := func(sender, receiver *wait[T]) {
			if sender != nil && receiver != nil && sender.to == receiver.seat && receiver.from == sender.seat {
				sender.to, receiver.from = nil, nil
				matches = append(matches, match[T]{[]*wait[T]{sender, receiver}, func() error { return deliver(sender.value, receiver.value) }})
			}
		}
		if c.to != nil {
			pair(c, c.to.call())
		}
		if c.from != nil {
			pair(c.from.call(), c)
		}
		return matches
	})
}

func (s *Seat[T]) peer(rank int) *Seat[T] {
	if rank == Nobody {
		return nil
	}
	return s.group.seats[rank]
}
