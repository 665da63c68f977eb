package tasks

import (
	"errors"
	"sync"
)

// State is how far a task has come.
type State uint8

// The states. A task is Skipped if one that it depends on has failed.
const (
	Waiting State = iota
	Running
	Done
	Failed
	Skipped
	Cancelled
)

// String returns the word that %tasks shows.
func (s State) String() string {
	return [...]string{"waiting", "running", "done", "failed", "skipped", "cancelled"}[s]
}

// Runner gives tasks their goroutines. Tasks whose runners are equal may use one in turn.
type Runner interface {
	// Go calls body on a new goroutine. It must call nothing of the scheduler meanwhile.
	Go(body func())
	// Unwrap is given what a task's goroutine has just recovered. It returns the value of the panic, and
	// its place if that is known. The value ErrCancelled means that the task was stopped from outside.
	Unwrap(recovered any) (value any, at string)
}

// Scheduler is a set of tasks. Its zero value is ready.
type Scheduler struct {
	mu         sync.Mutex
	serial     int // of the latest task
	arrays     map[int]*claims
	pool       pool
	live       map[*Task]struct{}
	idle       chan struct{} // made by whoever waits, and closed when no task is live
	unreported map[*failure]struct{}
	history    [historyLength]*Task
}

// Spawn has f called once the tasks that it depends on have ended. The option Under may hand it to another scheduler.
func (s *Scheduler) Spawn(f func(*Task), options []Option) (*Task, error) {
	if f == nil {
		return nil, errors.New("the function is nil")
	}
	t := &Task{scheduler: s, f: f, runner: compiled{}}
	for _, option := range options {
		if option.apply == nil {
			continue
		}
		if err := option.apply(t); err != nil {
			return nil, err
		}
	}
	t.node.task = t
	if t.devices == nil && t.arrays == nil {
		t.devices = []int{0}
	}
	t.ended.Add(1)
	s = t.scheduler
	parent := s.current()

	s.mu.Lock()
	defer s.mu.Unlock()
	s.admit(t)
	if parent != nil {
		parent.children = append(parent.children, t)
	}
	s.order(t)
	t.after = nil
	if t.node.waits == 0 && !s.start(&t.node) {
		s.end(&t.node)
	}
	return t, nil
}

func (s *Scheduler) admit(t *Task) {
	if s.live == nil {
		s.arrays, s.live, s.unreported = map[int]*claims{}, map[*Task]struct{}{}, map[*failure]struct{}{}
	}
	s.serial++
	t.serial, s.live[t], s.history[s.serial%historyLength] = s.serial, struct{}{}, t
	for _, earlier := range t.after {
		t.follows = append(t.follows, earlier.label)
	}
}

// start runs a node that waits for nothing, unless it is a junction or has inherited a failure.
func (s *Scheduler) start(n *node) (started bool) {
	t := n.task
	if t == nil || n.failure != nil {
		return false
	}
	t.state, n.before = Running, nil
	s.pool.jobs = append(s.pool.jobs, job{t, t.f, t.arrays})
	s.staff()
	return true
}

// finish ends a task that has run, with its failure if it has one. It returns its worker's next job.
func (s *Scheduler) finish(t *Task, f *failure) job {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pool.taken--
	if t.state != Running { // Cancel has left it behind
		return job{}
	}
	if f == nil && t.trespass != nil {
		f = t.fail(t.trespass, "")
	}
	t.node.failure = f
	switch {
	case f == nil:
		t.state = Done
		s.pool.seeking++
		s.end(&t.node)
		return s.take(t.runner)
	case f.cancelled():
		t.state = Cancelled
		s.report(f)
	default:
		t.state, s.unreported[f] = Failed, struct{}{}
	}
	s.end(&t.node)
	return job{}
}

// retire lets go of all that a task which has ended has no more need of, and wakes those who wait for it.
func (s *Scheduler) retire(t *Task) {
	if f := t.node.failure; t.state == Waiting {
		t.state = Skipped
		f.skipped++
		if f.inForce() {
			s.unreported[f] = struct{}{}
		} else if f.cancelled() {
			t.state = Cancelled
		}
	}
	t.f, t.arrays, t.children, t.awaited = nil, nil, nil, nil
	t.ended.Done()
	delete(s.live, t)
	if len(s.live) == 0 && s.idle != nil {
		close(s.idle)
		s.idle = nil
	}
}

// Cancel ends every task at once. Those that wait never run, and those that run are left behind: their
// runner must stop them. Later tasks start afresh. Earlier failures are still to be reported.
func (s *Scheduler) Cancel() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for t := range s.live {
		t.state, t.node = Cancelled, node{task: t, ended: true, failure: t.fail(ErrCancelled, "")}
		s.report(t.node.failure)
		s.retire(t)
	}
	for f := range s.unreported {
		f.holders = nil
	}
	clear(s.arrays)
	s.pool.jobs = nil
}

// Unwinding reports whether tasks that Cancel has left behind are running still, and no others.
func (s *Scheduler) Unwinding() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.live) == 0 && s.pool.taken > 0
}

// Busy reports whether any task has yet to end.
func (s *Scheduler) Busy() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.live) > 0
}
