package tasks

import "slices"

// A node of the graph is a task, or a junction, which ends as soon as the nodes before it have.
type node struct {
	task    *Task // nil for a junction
	before  []*node
	waits   int // how many of those have not ended
	next    []edge
	ended   bool
	failure *failure // its own, or one from before it
	claims  []*claim // that it has been the end of
}

// An edge leads to a node that waits. One that After made is named.
type edge struct {
	to    *node
	named bool
}

// follow makes n wait for an earlier node, which may be nil.
func (n *node) follow(earlier *node, named bool) {
	switch {
	case earlier == nil:
	case earlier.ended:
		n.inherit(earlier.failure, named)
	case len(earlier.next) == 0 || earlier.next[len(earlier.next)-1].to != n:
		earlier.next, n.before = append(earlier.next, edge{n, named}), append(n.before, earlier)
		n.waits++
	}
}

// inherit takes on the failure of an earlier node. One that had been reported when a task was spawned
// reaches it only by a named edge. Of several, the one that stays in force longest is kept.
func (n *node) inherit(f *failure, named bool) {
	if f == nil {
		return
	}
	if t := n.task; t != nil && f.lapses <= t.serial {
		if !named {
			return
		}
		f = f.renewed(t)
	}
	if n.failure == nil || f.lapses > n.failure.lapses {
		n.failure = f
	}
}

// junction returns a node that ends when all the nodes have, or nil if there is nothing to wait for or
// to inherit. It reorders them.
func junction(nodes []*node) *node {
	nodes = slices.DeleteFunc(nodes, func(n *node) bool { return n == nil || n.ended && !n.failure.inForce() })
	switch len(nodes) {
	case 0:
		return nil
	case 1:
		return nodes[0]
	}
	j := new(node)
	for _, n := range nodes {
		j.follow(n, false)
	}
	j.ended = j.waits == 0
	return j
}

// claims is the indices of one array.
type claims struct{ reads, writes index }

func (c *claims) of(u use) *index {
	if u.writes() {
		return &c.writes
	}
	return &c.reads
}

// order makes a new task wait for those whose uses conflict with its own, and then records these.
func (s *Scheduler) order(t *Task) {
	for _, earlier := range t.after {
		t.node.follow(&earlier.node, true)
	}
	gates := make([]*node, len(t.uses))
	for i, u := range t.uses {
		switch known := s.arrays[u.base]; {
		case known == nil || u.region.Empty():
		case u.writes():
			known.orderWrite(&t.node, u)
		default:
			gates[i] = known.gate(u)
			t.node.follow(gates[i], false)
		}
	}
	for i, u := range t.uses {
		if !u.region.Empty() {
			s.claim(t, u, gates[i])
		}
	}
}

// gate returns a node that ends when all the writes before a read have. If the same region has been read before, that read's gate
// stands for the writes up to then.
func (c *claims) gate(u use) *node {
	var writers []*node
	since := 0
	if same := c.reads.find(u.region); same != nil {
		writers, since = append(writers, same.gate), same.serial
	}
	c.writes.root.search(u.region, since, func(w *claim) { writers = append(writers, w.end) })
	return junction(writers)
}

// orderWrite makes n wait for all uses of a region, and drops the claims that its write will stand for.
func (c *claims) orderWrite(n *node, u use) {
	since := 0
	if same := c.writes.find(u.region); same != nil {
		since = same.serial
	}
	var found []*claim
	for _, x := range [...]index{c.reads, c.writes} {
		x.root.search(u.region, since, func(earlier *claim) { found = append(found, earlier) })
	}
	for _, earlier := range found {
		n.follow(earlier.end, false)
		if u.region.Contains(earlier.region) {
			c.of(earlier.use).remove(earlier)
		}
	}
}

// claim records a task's use in the index of its array.
func (s *Scheduler) claim(t *Task, u use, gate *node) {
	known := s.arrays[u.base]
	if known == nil {
		known = new(claims)
		s.arrays[u.base] = known
	}
	x, end := known.of(u), &t.node
	if same := x.find(u.region); same != nil {
		if same.serial == t.serial {
			return
		}
		end = junction([]*node{same.end, end})
		x.remove(same)
	}
	c := &claim{use: u, serial: t.serial, end: end, gate: gate}
	end.claims = append(end.claims, c)
	x.add(c)
}

// release takes the claims of a node that has ended out of their indices.
func (s *Scheduler) release(n *node) {
	for _, c := range n.claims {
		if c.end == nil {
			continue
		}
		base := c.base
		known := s.arrays[base]
		known.of(c.use).remove(c)
		if *known == (claims{}) {
			delete(s.arrays, base)
		}
	}
	n.claims = nil
}

// end ends a node, starts the tasks that waited only for it, and ends those that are not to run.
func (s *Scheduler) end(first *node) {
	for todo := []*node{first}; len(todo) > 0; {
		n := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		for _, e := range n.next {
			e.to.inherit(n.failure, e.named)
			if e.to.waits--; e.to.waits == 0 && !s.start(e.to) {
				todo = append(todo, e.to)
			}
		}
		n.ended, n.before, n.next = true, nil, nil
		if n.failure.inForce() {
			n.failure.holders = append(n.failure.holders, n)
		} else {
			s.release(n)
		}
		if n.task != nil {
			s.retire(n.task)
		}
	}
}
