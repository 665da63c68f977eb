package interp

import (
	"cmp"
	"errors"
	"go/types"
	"strings"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/run"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// errScriptEnded ends the goroutines that a program leaves running.
var errScriptEnded = errors.New("the program has ended")

// RunScript runs a script, for which os.Args is name and then args, and waits for its tasks and the devices.
//
// With a package clause it is a Go program, and neither sees nor binds the session's names. Without
// one it is a series of cells that stops at the first error. Such a script shows only what it prints,
// until it says %status on. If it declares main and never uses it, main is called at its end.
func (s *Session) RunScript(name string, source []byte, args []string) error {
	defer s.library.Flush()
	defer s.machine.WatchForDeadlock()()
	defer s.begin()()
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
	} else if s.library.Tasks().Busy() {
		s.machine.Stop(errScriptEnded)
	}
	return s.withTaskFailures(cmp.Or(err, withLine(endHold())))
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
	if s.depth == 0 {
		defer s.launches.unwatched.Store(s.launches.unwatched.Swap(true))
	}
	defer s.machine.Stop(errScriptEnded)
	if err := s.machine.Run(func() { s.heedInterrupt(); program.Run() }); err != nil {
		return s.userError(err)
	}
	return s.userError(s.awaitTasks())
}

func (s *Session) runCells(name, text string) error {
	cells := cellsOf(name, text)
	for _, cell := range cells {
		if !mayBeMagic(cell) {
			if err := s.checker.Screen(cell); err != nil {
				return err
			}
		}
	}
	defer func(status, script bool) { s.status, s.script = status, script }(s.status, s.script)
	defer func(postponed *run.Postponed) { s.postponed = postponed }(s.postponed)
	s.status, s.script, s.postponed = false, true, nil
	if strings.HasPrefix(text, savedHeading) { // its cells must do what they did when they were typed
		return s.runEach(cells)
	}
	s.postponed = new(run.Postponed)
	earlier := s.checker.Names()["main"]
	err := s.runEach(cells)
	if main, ok := s.checker.Names()["main"].(*types.Func); ok && err == nil && main != earlier && main != s.usedMain {
		err = s.runEach([]syntax.Cell{{Text: "main()", File: name, Line: s.checker.Files.Position(main.Pos()).Line}})
	}
	if err := s.runPostponed(err); err != nil {
		return err
	}
	return s.userError(s.awaitTasks())
}

// noteUseOfMain remembers a function main that code other than its own mentions, so that no script calls it again.
func (s *Session) noteUseOfMain(cell *check.Cell) {
	for _, unit := range cell.Units {
		for name, object := range unit.Info.Uses {
			function, ok := object.(*types.Func)
			if ok && name.Name == "main" && function.Signature().Recv() == nil && !function.Scope().Contains(name.Pos()) {
				s.usedMain = function
			}
		}
	}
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
		return errors.Join(ending, s.userError(err))
	default:
		return s.userError(err)
	}
}

func (s *Session) runEach(cells []syntax.Cell) error {
	for _, cell := range cells {
		if err := s.machine.Failure(); err != nil {
			return s.userError(err)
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
