package interp

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/lower"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

func (s *Session) execute(source syntax.Cell) error {
	if command, ok := s.magicIn(source.Text); ok {
		return s.runMagic(source, command)
	}
	output := fmt.Sprintf("Out[%d]", s.count)
	cell, err := s.checker.Cell(source, check.Outputs{Next: output, Latest: s.latestOutput()})
	if err != nil {
		return err
	}
	defer s.forgetUnnamed(cell)
	var programs []*lower.Program
	for _, unit := range cell.Units {
		program, err := s.linker.Link(unit)
		if err != nil {
			cell.Discard()
			return err
		}
		programs = append(programs, program)
	}

	result := &result{Session: s, source: source, cell: cell, output: output, before: s.survey()}
	if err := s.run(programs, result); err != nil {
		return s.explain(err)
	}
	if result.values == nil {
		delete(cell.Names(), output)
	}
	for _, unbound := range cell.Commit() {
		s.linker.Forget(unbound)
	}
	if result.values != nil {
		s.keepOutput(output)
	}
	for _, line := range result.lines {
		s.print(line)
	}
	return nil
}

// run runs a cell's units and finishes its result. If that fails, earlier functions get their code back.
func (s *Session) run(programs []*lower.Program, result *result) (err error) {
	begun := 0
	defer func() {
		if err != nil {
			for _, program := range slices.Backward(programs[:begun]) {
				program.Replace()
			}
		}
	}()
	meter := engine.StartMeter()
	for ; err == nil && begun < len(programs); begun++ {
		programs[begun].Replace()
		err = s.machine.Run(programs[begun].Run)
	}
	if err == nil {
		err = s.interruptibly(result.compute)
	}
	result.traffic = meter.Stop()
	if err != nil {
		return err
	}
	return s.interruptibly(result.describe)
}

func (s *Session) interruptibly(f func() error) error {
	ended := make(chan error, 1)
	if err := s.machine.Run(func() { ended <- f() }); err != nil {
		return err
	}
	return <-ended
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
