package interp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/xrepl-go/xrepl/internal/algo/launch"
	"github.com/xrepl-go/xrepl/internal/gokernel/debugger"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

func (s *Session) debug(c command) error {
	defer s.linker.Names.Lend(s.checker.Names())()
	if !syntax.Blank(c.text) {
		return s.debugStatement(c.code())
	}
	failed := s.launches.failed.Load()
	if failed == nil {
		return errors.New("no kernel has faulted, so there is nothing to replay; %debug STATEMENT stops in the kernels that the statement launches")
	}
	saved := failed.saved.Load()
	if saved == nil {
		return fmt.Errorf("the inputs of the failed launch were dropped to save memory, so launch it again; its fault was %s", failed.err.Text)
	}
	_, err := s.runDebugger(s.cancelled, saved)
	return err
}

// A trap stops the launches of one statement in the debugger, one at a time.
type trap struct {
	session *Session
	mu      sync.Mutex
	sprung  bool
	lifted  bool // when the statement or the input has ended
}

func (s *Session) debugStatement(source syntax.Cell) error {
	t := &trap{session: s}
	outer := s.launches.trap.Swap(t)
	err := s.dispatch(source)
	if err == nil { // a script's tasks may not have begun
		err = s.userError(s.awaitTasks())
	}
	s.launches.trap.Store(outer)
	t.mu.Lock() // a goroutine that outlives the statement must not read from under the prompt
	defer t.mu.Unlock()
	if t.lifted = true; err == nil && !t.sprung {
		s.print("the statement launched no kernel, so there was nothing to debug")
	}
	return asPlaced(err)
}

func (t *trap) spring(ctx context.Context, saved *launch.Saved) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lifted || ctx.Err() != nil {
		return
	}
	var err error
	t.sprung = true
	switch t.lifted, err = t.session.runDebugger(ctx, saved); {
	case errors.Is(err, ErrInterrupted):
		t.session.Interrupt()
	case err != nil && ctx.Err() == nil:
		t.session.warn([]string{fmt.Sprintf("warning: the launch goes on without the debugger: %v", err)})
	}
}

// runDebugger takes the user's commands over a replay, and reports whether there are no more.
func (s *Session) runDebugger(ctx context.Context, saved *launch.Saved) (exhausted bool, err error) {
	input, err := saved.Input()
	if err != nil {
		return false, err
	}
	options := debugger.Options{Out: s.library.Stdout(), Failure: saved.Err}
	read := func(prompt string) (string, error) { return s.library.ReadLine(ctx, prompt) }
	if s.options.ReadLine != nil {
		read, options.Interruptible = s.options.ReadLine, s.divertInterrupts
		s.diverted.Store(new(context.CancelFunc(func() {})))
		defer s.diverted.Store(nil)
	}
	s.quitDueIn = s.count + 1
	options.Read = func(prompt string) (string, error) {
		s.library.Flush()
		line, err := read(prompt)
		if exhausted = errors.Is(err, io.EOF); err != nil || meansQuit(line) {
			s.quitDueIn = 0
		}
		return line, err
	}
	if err = debugger.Run(ctx, input, options); ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if errors.Is(err, context.Canceled) {
		err = ErrInterrupted
	}
	return exhausted, err
}

func meansQuit(line string) bool {
	line, _, _ = strings.Cut(line, "//")
	return slices.Contains([]string{"quit", "q", "exit"}, strings.TrimSpace(line))
}

// takesLateQuit reports whether a cell is a quit that was meant for the debugger, which has ended by itself with only
// failed cells since. To take it for the session's would lose every array.
func (s *Session) takesLateQuit(cell string) bool {
	late := s.quitDueIn == s.count+1 && meansQuit(cell)
	if late {
		s.quitDueIn = 0
		s.print("the debugger has ended already; exit again to leave xrepl")
	}
	return late
}

// divertInterrupts returns a context that Interrupt ends in place of the cell.
func (s *Session) divertInterrupts(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	s.diverted.Store(&cancel)
	return ctx, cancel
}
