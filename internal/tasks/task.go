package tasks

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/engine"
)

var (
	errGoexit  = errors.New("it called runtime.Goexit")
	errNotTask = errors.New("the task is nil, or does not come from Spawn")
)

// Task is a function with the arrays that it has declared.
type Task struct {
	label
	scheduler *Scheduler
	runner    Runner
	uses      []use
	after     []*Task // until it is in the graph
	follows   []label // the same, for the history
	ended     sync.WaitGroup
	byHand    atomic.Bool // it has fetched, acquired or evicted an array that it writes

	// The scheduler's lock guards the rest.
	node     node
	state    State
	devices  []int // nil until it starts, unless it was placed
	f        func(*Task)
	arrays   []*engine.Array // one for each use
	trespass error           // its first write to what it declared In
	children []*Task         // that it has spawned, and not yet waited for by WaitAll
	awaited  []*Task         // that it is waiting for
}

// A label tells which task is meant.
type label struct {
	serial int
	name   string
}

func (l label) String() string {
	if l.name == "" {
		return "task " + strconv.Itoa(l.serial)
	}
	return `task "` + l.name + `"`
}

// Check refuses what is not a task.
func (t *Task) Check() error {
	if t == nil || t.scheduler == nil {
		return errNotTask
	}
	return nil
}

// Devices returns the task's devices, or nil while the default is yet to be chosen.
func (t *Task) Devices() []int {
	t.scheduler.mu.Lock()
	defer t.scheduler.mu.Unlock()
	return slices.Clone(t.devices)
}

// Describe returns the task's name or number, and its state.
func (t *Task) Describe() string {
	t.scheduler.mu.Lock()
	defer t.scheduler.mu.Unlock()
	return fmt.Sprintf("%v (%v)", t.label, t.state)
}

func (t *Task) succeeded() bool {
	t.scheduler.mu.Lock()
	defer t.scheduler.mu.Unlock()
	return t.state == Done
}
