package tasks

import (
	"sync"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/engine"
)

// running holds the tasks whose functions are under way, by the families of their goroutines.
var running struct {
	sync.Mutex
	tasks map[unsafe.Pointer]*Task
}

// enter makes the calling goroutine, and those that it starts, the task's until leave is called.
func (t *Task) enter() (leave func()) {
	key := engine.StartFamily("task", t.name)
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
	key := engine.Family()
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
