package interp

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/effects"
	"github.com/xrepl-go/xrepl/interp/internal/lower"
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

// A linked cell is ready to run.
type linked struct {
	*check.Cell
	effects.Effects
	programs []*lower.Program
	begun    int // how many of the programs have replaced earlier functions
	release  func()
}

func (s *Session) nextOutput() string { return fmt.Sprintf("Out[%d]", s.count) }

func (s *Session) check(source syntax.Cell) (*check.Cell, error) {
	return s.checkAs(source, check.Mode{})
}

func (s *Session) checkAs(source syntax.Cell, mode check.Mode) (*check.Cell, error) {
	return s.checker.Cell(source, check.Outputs{Next: s.nextOutput(), Latest: s.latestOutput()}, mode)
}

// link checks and lowers a cell. Unless it fails, the caller must release the result.
func (s *Session) link(source syntax.Cell, mode check.Mode) (*linked, error) {
	s.linker.Postponed = nil
	if mode.Postpones {
		s.linker.Postponed = s.postponed
	}
	checked, err := s.checkAs(source, mode)
	if err != nil {
		return nil, err
	}
	s.noteUseOfMain(checked)
	cell := &linked{Cell: checked, Effects: effects.Of(checked)}
	giveBack, err := s.borrowOutputs(cell.Mentions)
	if err != nil {
		cell.Discard()
		return nil, err
	}
	cell.release = func() {
		giveBack()
		s.forgetUnnamed(checked)
	}
	for _, unit := range cell.Units {
		program, err := s.linker.Link(unit)
		if err != nil {
			cell.Discard()
			cell.release()
			return nil, err
		}
		cell.programs = append(cell.programs, program)
	}
	return cell, nil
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
		backups, unshare = s.backUp(cell.Writes, cell.Shared...), s.keep(cell.Shared)
	}
	defer s.discard(backups)

	report := s.watch(cell, source.Text)
	result := &result{Session: s, source: source, cell: cell.Cell, output: s.nextOutput(), before: s.survey()}
	if err := s.run(cell, result, watch); err != nil {
		cell.restoreFunctions()
		cell.Discard()
		unshare()
		return s.takeBack(backups, s.explain(err))
	}
	s.steps = append(s.steps, result.step(cell.Mentions))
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

func (s *Session) runUnits(cell *linked) error {
	for _, program := range cell.programs {
		program.Replace()
		cell.begun++
		if err := s.machine.Run(func() { s.heedInterrupt(); program.Run() }); err != nil {
			return err
		}
	}
	return nil
}

// Discard takes back what checking and linking the cell have changed.
func (c *linked) Discard() {
	for _, program := range slices.Backward(c.programs) {
		program.Discard()
	}
	c.Cell.Discard()
}

// restoreFunctions gives earlier functions their code back.
func (c *linked) restoreFunctions() {
	for _, program := range slices.Backward(c.programs[:c.begun]) {
		program.Replace()
	}
}

func (s *Session) commit(cell *linked, result *result) {
	kept := result.values != nil && !s.aside
	if !kept {
		delete(cell.Names(), result.output)
	}
	s.bind(cell)
	s.noteDefinitions(result.source, cell.Cell)
	if kept {
		s.keepOutput(result.output)
	}
}

// bind gives the session a cell's names, in place of any that it had.
func (s *Session) bind(cell *linked) {
	for _, unbound := range cell.Commit() {
		s.linker.Forget(unbound)
	}
	s.noteArrays(cell.Names())
	s.noteWrites(cell.Writes)
	s.forgetDefinitions(cell.Names())
	s.typeSources.Note(s.checker.Files, cell.Cell)
}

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

// forgetUnnamed frees the variables and functions of a cell that have no name when it has ended.
func (s *Session) forgetUnnamed(cell *check.Cell) {
	forget := func(object types.Object) {
		if s.checker.Names()[object.Name()] != object {
			s.linker.Forget(object)
		}
	}
	for _, unit := range cell.Units {
		for _, global := range unit.Hoisted {
			forget(global)
		}
	}
	for _, object := range cell.Names() {
		forget(object)
	}
}
