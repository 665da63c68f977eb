package host

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/tasks"
	"github.com/xrepl-go/xrepl/interp/internal/notation"
	"github.com/xrepl-go/xrepl/interp/internal/run"
	"github.com/xrepl-go/xrepl/xarray"
)

// Tasks returns the session's tasks.
func (l *Library) Tasks() *tasks.Scheduler { return cmp.Or(l.rehearsed.Load(), &l.tasks) }

// addTasks gives the session a scheduler of its own, whose tasks run as its goroutines do.
func (l *Library) addTasks() {
	l.funcs[notation.ArrayPath+".Spawn"] = func(f func(*xarray.Task), options ...xarray.TaskOption) *xarray.Task {
		under := xarray.TaskOption(tasks.Under(l.Tasks(), runner{l.machine.Crew()}))
		return xarray.Spawn(f, slices.Concat([]xarray.TaskOption{under}, options)...)
	}
	l.funcs["(*"+notation.ArrayPath+".Task).Wait"] = func(t *xarray.Task) (failed error) {
		l.machine.Block(func() { failed = t.Wait() })
		return failed
	}
	l.funcs[notation.ArrayPath+".WaitAll"] = func() (failed error) {
		var refusal error
		if l.machine.Block(func() { failed, refusal = l.Tasks().WaitAll() }); refusal != nil {
			panic(&xarray.Error{Op: "WaitAll", Err: refusal})
		}
		return failed
	}
}

// A runner runs interpreted tasks.
type runner struct{ run.Crew }

// Unwrap returns the value of a task's panic and its line, for tasks.Runner. A task that was stopped counts as cancelled.
func (r runner) Unwrap(recovered any) (value any, at string) {
	value, line := r.Crew.Unwrap(recovered)
	if value == run.ErrStopped { //nolint:errorlint // a panic that wraps it is the task's own
		value = tasks.ErrCancelled
	}
	if line != nil {
		at = fmt.Sprintf("%s:%d", line.Filename, line.Line)
	}
	return value, at
}
