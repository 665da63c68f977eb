package interp

import (
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/engine"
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

// userError turns the end of a run into the error that the user sees.
func (s *Session) userError(err error) error {
	err = withLine(err)
	if crowded, ok := errors.AsType[*engine.Crowded](err); ok {
		named := *crowded
		named.Occupants = s.occupants(crowded)
		return reworded{err, strings.Replace(err.Error(), crowded.Error(), named.Error(), 1)}
	}
	return err
}

// withLine is the part of userError that does not read the session, and so suits any goroutine.
func withLine(err error) error {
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

// occupants lists the arrays on a full device, by their names where they have any.
func (s *Session) occupants(crowded *engine.Crowded) (named []engine.Occupant) {
	var others []engine.Occupant
	if crowded.Full.Needs <= crowded.Full.Limit { // or else nothing was dropped, and most of them are old outputs
		others = slices.Clone(crowded.Occupants)
	}
	for _, a := range s.arrays(nil) {
		if bytes := a.array.BytesOn(crowded.Full.Device); bytes > 0 {
			named = append(named, engine.Occupant{Name: a.variable.Name(), Bytes: bytes})
			others = slices.DeleteFunc(others, func(o engine.Occupant) bool { return o.Base == a.array.Footprint().Base })
		}
	}
	return append(named, others...)
}

// placed marks an error that already starts with a file and a line, as one from the code that a magic has run does.
// Any other error of a magic gets the magic's line.
type placed struct{ error }

func asPlaced(err error) error {
	if err == nil {
		return nil
	}
	return placed{err}
}
