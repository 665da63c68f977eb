package tasks

import "github.com/xrepl-go/xrepl/internal/engine"

// A job is a task that is ready to run, with what it lets go of when it ends.
type job struct {
	task   *Task
	f      func(*Task)
	arrays []*engine.Array
}

// A pool is the jobs that no worker has taken. While there are any, one worker is on its way to them, so
// no job waits for another to end. Yet short jobs share a few goroutines, whose stacks have grown already.
type pool struct {
	jobs    []job
	taken   int // jobs that workers have not finished
	seeking int // workers that will take a job, or start another worker, before they run any task
}

// staff starts a worker, unless none is needed.
func (s *Scheduler) staff() {
	if p := &s.pool; len(p.jobs) > 0 && p.seeking == 0 {
		p.seeking++
		runner := p.jobs[0].task.runner
		runner.Go(func() { s.work(runner) })
	}
}

// work is a worker's goroutine. It ends when no job is left, or when a task of its own fails.
func (s *Scheduler) work(runner Runner) {
	s.mu.Lock()
	j := s.take(runner)
	s.mu.Unlock()
	for j.task != nil {
		j = j.run()
	}
}

// take returns a worker's next job, or the zero job. With a job that has arrays, the worker counts as
// seeking until they are prepared: more workers would only queue at the engine's lock meanwhile.
func (s *Scheduler) take(runner Runner) (j job) {
	p := &s.pool
	if len(p.jobs) > 0 && p.jobs[0].task.runner == runner {
		j, p.jobs[0] = p.jobs[0], job{}
		p.jobs = p.jobs[1:]
		p.taken++
	}
	if j.arrays == nil {
		p.seeking--
		s.staff()
	}
	return j
}

func (j job) prepare() error {
	if j.arrays == nil {
		return nil
	}
	defer func(s *Scheduler) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.pool.seeking--
		s.staff()
	}(j.task.scheduler)
	return j.task.prepare(j.arrays)
}

// run runs the task, and returns the worker's next job.
func (j job) run() (next job) {
	t := j.task
	leave, at, err := t.enter(), "", errGoexit
	defer func() {
		if recovered := recover(); recovered != nil {
			var value any
			value, at = t.runner.Unwrap(recovered)
			err = panicError(value)
		}
		leave()
		next = t.scheduler.finish(t, t.fail(err, at))
	}()
	failed := j.prepare()
	if failed == nil {
		j.f(t)
	}
	err = failed
	return job{}
}
