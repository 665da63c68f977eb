package interp

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/interp/internal/run"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// errScriptEnded ends the goroutines that a program leaves running.
var errScriptEnded = errors.New("the program has ended")

// RunScript runs a script, for which os.Args is name and then args, and waits for the devices.
//
// With a package clause it is a Go program, and neither sees nor binds the session's names. Without
// one it is a series of cells that stops at the first error. Such a script shows only what it prints,
// until it says %status on.
func (s *Session) RunScript(name string, source []byte, args []string) error {
	defer s.library.Flush()
	defer s.machine.WatchForDeadlock()()
	s.begin()
	s.library.SetArgs(append([]string{name}, args...))
	text := syntax.Clean(string(source))
	runText := s.runCells
	if syntax.HasPackageClause(text) {
		runText = s.runProgram
	}
	endHold := s.machine.HoldFailures()
	err := runText(name, text)
	if err == nil {
		err = engine.Sync()
	}
	return cmp.Or(err, locate(endHold()))
}

func (s *Session) runProgram(name, text string) error {
	unit, err := s.checker.Script(name, text)
	if err != nil {
		return err
	}
	program, err := s.linker.Link(unit)
	if err != nil {
		return err
	}
	s.warn(unit.Warnings)
	defer s.machine.Stop(errScriptEnded)
	return s.explain(s.machine.Run(func() { s.heedInterrupt(); program.Run() }))
}

func (s *Session) warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(s.library.Stderr(), warning)
	}
}

func (s *Session) runCells(name, text string) error {
	defer func(status, script bool) { s.status, s.script = status, script }(s.status, s.script)
	defer func(postponed *run.Postponed) { s.postponed = postponed }(s.postponed)
	s.status, s.script, s.postponed = false, true, nil
	if strings.HasPrefix(text, savedHeading) { // its cells must do what they did when they were typed
		return s.runEach(cellsOf(name, text))
	}
	s.postponed = new(run.Postponed)
	return s.runPostponed(s.runEach(cellsOf(name, text)))
}

// runPostponed makes a script's deferred calls, which may recover its panic. As in Go, os.Exit
// and a deadlock skip them.
func (s *Session) runPostponed(ending error) error {
	if asksToExit(ending) || run.IsDeadlock(ending) {
		return ending
	}
	unwinding, _ := errors.AsType[*run.Panic](ending)
	switch err := s.machine.RunPostponed(s.postponed, unwinding); {
	case unwinding == nil && err == nil, unwinding != nil && errors.Is(err, unwinding):
		return ending
	case unwinding == nil && ending != nil:
		return errors.Join(ending, s.explain(err))
	default:
		return s.explain(err)
	}
}

func (s *Session) runEach(cells []syntax.Cell) error {
	for _, cell := range cells {
		if err := s.machine.Failure(); err != nil {
			return s.explain(err)
		}
		if s.depth == 0 { // the cells of %run share its number
			s.count++
		}
		if err := s.execute(cell); err != nil {
			return err
		}
	}
	return nil
}
