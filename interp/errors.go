package interp

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/interp/internal/host"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// ErrInterrupted is the error of a cell or script that Interrupt has stopped.
var ErrInterrupted = run.ErrInterrupted

// ExitError asks the front end to end with a status. It comes from os.Exit, log.Fatal, a bad flag
// or the cell "exit", and whatever there was to say has been printed.
type ExitError struct{ Code int }

// Error gives the status, as in "exit status 2".
func (e *ExitError) Error() string { return fmt.Sprintf("exit status %d", e.Code) }

func asksToExit(err error) bool {
	_, ok := errors.AsType[*ExitError](err)
	return ok
}

// largestListed is how many arrays an out-of-memory error names.
const largestListed = 3

// explain turns the end of a run into the error that the user sees.
func (s *Session) explain(err error) error {
	err = locate(err)
	if full, ok := errors.AsType[*device.FullError](err); ok {
		if largest := s.largestOn(full.Device); largest != "" {
			return fmt.Errorf("%w; the largest arrays there: %s", err, largest)
		}
	}
	return err
}

// locate is the part of explain that does not read the session, and so suits any goroutine.
func locate(err error) error {
	switch ended := err.(type) { //nolint:errorlint // what the user's panic wraps does not count
	case host.Exit:
		return &ExitError{Code: int(ended)}
	case *run.Panic:
		if !host.IsArrayError(ended.Value) {
			err = fmt.Errorf("panic: %w", ended)
		}
		if ended.At != nil {
			return errorAt(*ended.At, onceAt(*ended.At, err))
		}
	}
	return err
}

func errorAt(at token.Position, err error) error {
	return fmt.Errorf("%s:%d: %w", at.Filename, at.Line, err)
}

// reworded is an error with another text.
type reworded struct {
	error
	text string
}

func (r reworded) Error() string { return r.text }
func (r reworded) Unwrap() error { return r.error }

// onceAt drops the kernel's position from "For: In[1]:2: ..." if the launch, which is named before it, has the same.
func onceAt(at token.Position, err error) error {
	call, rest, _ := strings.Cut(err.Error(), ": ")
	if rest, same := strings.CutPrefix(rest, fmt.Sprintf("%s:%d: ", at.Filename, at.Line)); same {
		return reworded{err, call + ": " + rest}
	}
	return err
}

func (s *Session) largestOn(device int) string {
	arrays := s.arrays(nil)
	slices.SortStableFunc(arrays, func(a, b namedArray) int {
		return cmp.Compare(b.array.BytesOn(device), a.array.BytesOn(device))
	})
	var list []string
	for _, named := range arrays[:min(len(arrays), largestListed)] {
		if bytes := named.array.BytesOn(device); bytes > 0 {
			list = append(list, fmt.Sprintf("%s (%s)", named.variable.Name(), display.Bytes(bytes)))
		}
	}
	return strings.Join(list, ", ")
}
