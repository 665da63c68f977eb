package tasks

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"

	"github.com/xrepl-go/xrepl/internal/call"
)

// ErrCancelled is the cause of the failure of a task that was stopped from outside.
var ErrCancelled = errors.New("cancelled")

// maxListed is how many failures one error spells out.
const maxListed = 5

// never is the value of lapses for a failure that has not been reported, and so holds back every later task that depends on it.
const never = math.MaxInt

// A failure is what went wrong in one task. The tasks that it keeps from running share it.
type failure struct {
	of    label
	at    string // may be empty
	cause error

	lapses  int     // the serial of the first task that was spawned after its report
	renewal *label  // set in a copy that renewed has made: the task that it keeps from running
	skipped int     // tasks that it kept from running
	holders []*node // that have ended with it, and whose claims stay until it is reported
}

// fail returns a failure of the task, or nil if there is no cause.
func (t *Task) fail(cause error, at string) *failure {
	if cause == nil {
		return nil
	}
	return &failure{of: t.label, at: at, cause: cause, lapses: never}
}

// panicError words a panic. An error of the program's own, such as that of an array operation, speaks for itself.
func panicError(value any) error {
	switch value := value.(type) {
	case runtime.Error:
		return fmt.Errorf("panic: %w", value)
	case error:
		if value == ErrCancelled { //nolint:errorlint // a panic that wraps it is the task's own
			return value
		}
		return fmt.Errorf("%w", value) // the text is taken now, while the task's own code may still run
	}
	return errors.New("panic: " + call.Text(value))
}

func (f *failure) inForce() bool { return f != nil && f.lapses == never }

func (f *failure) cancelled() bool { return f.cause == ErrCancelled } //nolint:errorlint // as in panicError

// renewed returns a failure that has been reported as news again, since it keeps one more task from running.
func (f *failure) renewed(by *Task) *failure {
	return &failure{of: f.of, at: f.at, cause: f.cause, lapses: never, renewal: &by.label}
}

// errorOf returns the failure as the error of one task, which is its own or one that it kept from running.
func (f *failure) errorOf(task label) error {
	text := f.of.String() + " failed: "
	if f.cancelled() {
		text = f.of.String() + " was "
	}
	if task != f.of {
		text = task.String() + " did not run, since " + text
	}
	if f.at != "" {
		text = f.at + ": " + text
	}
	return fmt.Errorf("%s%w", text, f.cause)
}

// summary returns the failure as an error that counts the tasks which it kept from running.
func (f *failure) summary() error {
	switch {
	case f.renewal != nil:
		return f.errorOf(*f.renewal)
	case f.skipped == 0:
		return f.errorOf(f.of)
	case f.skipped == 1:
		return fmt.Errorf("%w; 1 task that depends on it did not run", f.errorOf(f.of))
	}
	return fmt.Errorf("%w; %d tasks that depend on it did not run", f.errorOf(f.of), f.skipped)
}

// report notes that the program has learnt of a failure, which then holds no new task back.
func (s *Scheduler) report(f *failure) {
	if !f.inForce() {
		return
	}
	delete(s.unreported, f)
	for _, n := range f.holders {
		s.release(n)
	}
	f.lapses, f.holders = s.serial+1, nil
}

// reportAll returns failures as one error, the earliest task's first.
func (s *Scheduler) reportAll(failures []*failure) error {
	slices.SortFunc(failures, func(a, b *failure) int { return cmp.Compare(a.of.serial, b.of.serial) })
	var list []error
	for _, f := range failures {
		s.report(f)
		if len(list) < maxListed {
			list = append(list, f.summary())
		}
	}
	if more := len(failures) - len(list); more > 0 {
		list = append(list, fmt.Errorf("and %d more", more))
	}
	return errors.Join(list...)
}

// Report returns the failures that have not been reported, or nil. It does not wait.
func (s *Scheduler) Report() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.reportAll(slices.Collect(maps.Keys(s.unreported)))
}
