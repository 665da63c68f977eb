package interp

import (
	"cmp"
	"reflect"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// execute runs a cell of any kind.
func (s *Session) execute(source syntax.Cell) error {
	if s.cancelled.Err() != nil {
		return ErrInterrupted
	}
	err := s.dispatch(source)
	if s.waitsForTasks() {
		return s.withTaskFailures(err)
	}
	return err
}

func (s *Session) dispatch(source syntax.Cell) error {
	command, magic := s.magicIn(source)
	switch {
	case !magic:
		return s.metered(func() error { return s.runGo(source, nil) })
	case command.runsCode():
		return s.metered(func() error { return s.runMagic(command) })
	}
	return s.runMagic(command)
}

// runGo runs a cell of Go and shows its result. The stopwatch may be nil.
func (s *Session) runGo(source syntax.Cell, watch *stopwatch) error {
	cell, err := s.link(source, check.Mode{Postpones: s.postponed != nil})
	if err != nil {
		return err
	}
	defer cell.release()
	s.warn(cell.Warnings(!s.script || s.status || watch != nil))
	var backups []*backup
	unshare := func() {}
	if !s.script || s.depth > 0 { // a script on its own ends at an error, and would keep old arrays for nothing
		backups, unshare = s.backUp(cell.Writes, cell.Shared...), s.keepShared(cell.Shared)
	}
	defer s.dropBackups(backups)

	report := s.watchForGuest(cell, source.Text)
	result := &result{Session: s, source: source, cell: cell.Cell, output: s.nextOutput(), before: s.survey()}
	if err := s.run(cell, result, watch); err != nil {
		cell.Discard()
		unshare()
		return s.takeBack(backups, s.userError(err))
	}
	s.succeeded = append(s.succeeded, result.forSave(cell.Mentions))
	s.commit(cell, result)
	for _, output := range result.shown {
		s.show(output)
	}
	for _, line := range result.lines {
		s.print(line)
	}
	report()
	return nil
}

// run runs a cell's units and finishes its result.
func (s *Session) run(cell *linked, result *result, watch *stopwatch) error {
	work := func() error {
		err := s.runUnits(cell)
		if s.waitsForTasks() || watch != nil && err == nil {
			err = cmp.Or(err, s.awaitTasks())
		}
		if err != nil {
			return err
		}
		return s.interruptibly(result.compute)
	}
	meter := engine.StartMeter()
	err := s.timed(watch, work)
	result.traffic = meter.Stop()
	if err != nil {
		return err
	}
	return s.interruptibly(result.describe)
}

func (s *Session) commit(cell *linked, result *result) {
	kept := result.values != nil && !s.unnumbered
	if !kept {
		delete(cell.Names(), result.output)
	}
	s.bind(cell)
	s.noteDefinitions(result.source, cell.Cell)
	if kept {
		s.keepOutput(result.output)
	}
}

// interruptibly calls f as a run of the machine, so that Ctrl-C returns at once even if f does not.
func (s *Session) interruptibly(f func() error) error {
	ended := make(chan error, 1)
	if err := s.machine.Run(func() { s.heedInterrupt(); ended <- f() }); err != nil {
		return err
	}
	return <-ended
}

// heedInterrupt ends a run at its start if Ctrl-C came while the machine had nothing to stop.
func (s *Session) heedInterrupt() {
	if s.cancelled.Err() != nil {
		s.machine.Abort(ErrInterrupted)
	}
}

// evaluate returns the value of a cell's last expression, if that has one. It binds no name.
func (s *Session) evaluate(source syntax.Cell) (value reflect.Value, err error) {
	cell, err := s.link(source, check.Mode{Apart: true})
	if err != nil {
		return value, err
	}
	defer cell.release()
	defer cell.Discard()
	s.warn(cell.Warnings(true))
	if len(cell.Values) != 1 {
		return value, nil
	}
	return s.linker.Value(cell.Values[0]), s.userError(s.runUnits(cell))
}
