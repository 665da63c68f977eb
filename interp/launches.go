package interp

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/algo/launch"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/gokernel"
)

// launches is a session's part in the launches of kernels, which any of its goroutines may make.
type launches struct {
	checked   atomic.Bool
	unwatched atomic.Bool // whether a program runs on its own, so that no %debug can ask for a failed launch
	trap      atomic.Pointer[trap]
	failed    atomic.Pointer[failedLaunch] // the latest
}

// A failedLaunch holds the old elements of its arrays, until a device needs their memory.
type failedLaunch struct {
	err   *gokernel.Error
	saved atomic.Pointer[launch.Saved]
}

func newLaunches(checked bool) *launches {
	l := new(launches)
	l.checked.Store(checked)
	onPressure(l, func(l *launches) bool {
		failed := l.failed.Load()
		return failed != nil && failed.saved.Swap(nil) != nil
	})
	return l
}

// join adds the session's settings to a launch.
func (l *launches) join(hooks *launch.Hooks) {
	if engine.Rehearsing() != nil { // there is no data to check or to step through
		return
	}
	hooks.Check = l.checked.Load()
	if !l.unwatched.Load() {
		hooks.Failed = l.keep
	}
	if trap := l.trap.Load(); trap != nil {
		ctx := hooks.Context
		hooks.Before = func(saved *launch.Saved) { trap.spring(ctx, saved) }
	}
}

func (l *launches) keep(saved *launch.Saved) {
	failed := &failedLaunch{err: saved.Err}
	failed.saved.Store(saved)
	l.failed.Store(failed)
}

// withHint points from the error of the latest failed launch to the debugger.
func (l *launches) withHint(err error) error {
	fault, ok := errors.AsType[*gokernel.Error](err)
	if failed := l.failed.Load(); ok && failed != nil && failed.err == fault {
		return fmt.Errorf("%w\nType %%debug to replay the launch and look at that thread.", err) //nolint:staticcheck // a sentence for a person
	}
	return err
}

func (s *Session) setCheck(c command) error {
	var on bool
	err := c.onOrOff(&on)
	if err == nil {
		s.launches.checked.Store(on)
		s.keepForSave(c.name + " " + c.text) // it decides what Try returns
	}
	return err
}
