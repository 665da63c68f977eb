package tasks

import (
	"fmt"
	"maps"
	"slices"
)

// Wait waits for the task to end, and returns its failure. It refuses a wait that could never end.
func (t *Task) Wait() (failed, refusal error) {
	s := t.scheduler
	if err := s.await(s.current(), t); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if t.node.failure == nil {
		return nil, nil
	}
	s.report(t.node.failure)
	return t.node.failure.errorOf(t.label), nil
}

// WaitAll waits until no task is left, and returns the failures that have not been reported. Inside a
// task it does so for those that the task has spawned.
func (s *Scheduler) WaitAll() (failed, refusal error) {
	parent := s.current()
	if parent == nil {
		s.Drain()
		return s.Report(), nil
	}
	s.mu.Lock()
	children := parent.children
	s.mu.Unlock()
	for _, child := range children {
		if err := s.await(parent, child); err != nil {
			return nil, err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	parent.children = slices.DeleteFunc(slices.Clone(parent.children), func(child *Task) bool {
		return len(children) > 0 && child.serial <= children[len(children)-1].serial
	})
	failures := map[*failure]bool{}
	for _, child := range children {
		if child.node.failure.inForce() {
			failures[child.node.failure] = true
		}
	}
	return s.reportAll(slices.Collect(maps.Keys(failures))), nil
}

// Drain waits until no task is left.
func (s *Scheduler) Drain() {
	s.mu.Lock()
	if s.idle == nil && len(s.live) > 0 {
		s.idle = make(chan struct{})
	}
	idle := s.idle
	s.mu.Unlock()
	if idle != nil {
		<-idle
	}
}

// await waits for a task on behalf of another, which is nil outside tasks.
func (s *Scheduler) await(waiter, t *Task) error {
	if waiter != nil {
		if err := s.noteWait(waiter, t); err != nil {
			return err
		}
	}
	t.ended.Wait()
	return nil
}

func (s *Scheduler) noteWait(waiter, t *Task) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case waiter.node.ended:
		return nil
	case waiter == t:
		return fmt.Errorf("deadlock: %v waits for itself", t.label)
	case t.node.needs(&waiter.node):
		return fmt.Errorf("deadlock: %v waits for %v, which cannot end before it does", waiter.label, t.label)
	}
	waiter.awaited = append(slices.DeleteFunc(waiter.awaited, func(t *Task) bool { return t.node.ended }), t)
	return nil
}

// needs reports whether n cannot end before another node has.
func (n *node) needs(other *node) bool {
	seen, todo := map[*node]bool{}, []*node{n}
	visit := func(n *node) {
		if !n.ended && !seen[n] {
			seen[n], todo = true, append(todo, n)
		}
	}
	for ; len(todo) > 0 && !seen[other]; todo = todo[1:] {
		for _, earlier := range todo[0].before {
			visit(earlier)
		}
		if t := todo[0].task; t != nil {
			for _, awaited := range t.awaited {
				visit(&awaited.node)
			}
		}
	}
	return seen[other]
}
