package terminal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/xrepl-go/xrepl/interp"
)

// RunScript runs a script up to its first error.
func (c Console) RunScript(name string, source []byte, args []string) error {
	session := c.newSession(c.In, c.width)
	return untilInterrupted(session, func(context.Context) error { return session.RunScript(name, source, args) })
}

// RunCell runs one cell.
func (c Console) RunCell(cell string) error {
	session := c.newSession(c.In, c.width)
	return untilInterrupted(session, func(context.Context) error { return outcomeOf(session, session.Execute(cell)) })
}

// RunPiped runs the cells on standard input. It reports each one's error and goes on, and then asks
// for exit status 1.
func (c Console) RunPiped() error {
	if c.Color == ColorAuto {
		c.Color = ColorNever
	}
	// The input belongs to this loop: a cell that read it would swallow the cells after it.
	options, next := c.options(strings.NewReader(""), c.width), lineReader(c.In)
	var interrupted context.Context
	options.ReadLine = func(string) (string, error) {
		if interrupted.Err() != nil {
			return "", interp.ErrInterrupted
		}
		return next(false)
	}
	session := interp.NewSession(options)
	return untilInterrupted(session, func(ctx context.Context) error {
		interrupted = ctx
		if err := c.prepare(session); err != nil {
			return err
		}
		return outcomeOf(session, c.runCells(ctx, session, next))
	})
}

// outcomeOf asks for exit status 1 if the only error was that of a goroutine between cells.
func outcomeOf(session *interp.Session, err error) error {
	if err == nil && session.GoroutineFailed() {
		return &interp.ExitError{Code: 1}
	}
	return err
}

func (c Console) runCells(ctx context.Context, session *interp.Session, next lineSource) (outcome error) {
	for ctx.Err() == nil {
		cell, readErr := readCell(next)
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return fmt.Errorf("standard input: %w", readErr)
		}
		if cell == "" {
			break
		}
		// A cell that the input left unfinished is run too, for an error that says what it lacks.
		switch err := session.Execute(cell); {
		case errors.Is(err, interp.ErrInterrupted):
			return err
		case asksToExit(err):
			if exit, _ := errors.AsType[*interp.ExitError](err); exit.Code != 0 {
				return err
			}
			return outcome
		case err != nil:
			c.Report(err)
			outcome = &interp.ExitError{Code: 1}
		}
	}
	return outcome
}

func lineReader(r io.Reader) lineSource {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxReadBytes+len("\n"))
	return func(bool) (string, error) {
		switch ok := lines.Scan(); {
		case errors.Is(lines.Err(), bufio.ErrTooLong):
			return "", errTooLong
		case lines.Err() != nil:
			return "", lines.Err()
		case !ok:
			return "", io.EOF
		}
		return lines.Text(), nil
	}
}
