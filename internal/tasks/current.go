package tasks

import (
	"context"
	"runtime/pprof"
	"sync"
	"unsafe"
)

// running holds the tasks whose functions are under way, by the address of their goroutines' labels.
var running struct {
	sync.Mutex
	tasks map[unsafe.Pointer]*Task
}

// goroutineLabels returns the address of the calling goroutine's profiler labels. The runtime has promised to keep it.
//
//go:linkname goroutineLabels runtime/pprof.runtime_getProfLabel
func goroutineLabels() unsafe.Pointer

// enter makes the calling goroutine, and those that it starts, the task's until leave is called.
func (t *Task) enter() (leave func()) {
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels("task", t.name)))
	key := goroutineLabels()
	running.Lock()
	defer running.Unlock()
	if running.tasks == nil {
		running.tasks = map[unsafe.Pointer]*Task{}
	}
	running.tasks[key] = t
	return func() {
		running.Lock()
		defer running.Unlock()
		delete(running.tasks, key)
	}
}

// current returns the task that the calling goroutine belongs to, or nil.
func current() *Task {
	key := goroutineLabels()
	if key == nil {
		return nil
	}
	running.Lock()
	defer running.Unlock()
	return running.tasks[key]
}

// current returns the calling goroutine's task if it is one of s, or else nil.
func (s *Scheduler) current() *Task {
	if t := current(); t != nil && t.scheduler == s {
		return t
	}
	return nil
}
