package interp

import (
	"go/types"
	"slices"

	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/effects"
	"github.com/xrepl-go/xrepl/interp/internal/lower"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// A linked cell is ready to run.
type linked struct {
	*check.Cell
	effects.Effects
	programs []*lower.Program
	begun    int // how many of the programs have replaced earlier functions
	release  func()
}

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

// Discard takes back what checking and linking the cell have changed, and gives earlier functions their code back.
func (c *linked) Discard() {
	for _, program := range slices.Backward(c.programs[:c.begun]) {
		program.Replace()
	}
	for _, program := range slices.Backward(c.programs) {
		program.Discard()
	}
	c.Cell.Discard()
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
