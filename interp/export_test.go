package interp

import (
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// Rehearsed returns the work that %explain would print, and the way in which the statement has ended.
func Rehearsed(s *Session, statement string) (work exchange.Stats, ending error) {
	x, err := s.explanationOf(syntax.Cell{Text: statement, File: "statement", Line: 1})
	if err != nil {
		return work, err
	}
	return x.traffic, x.ending
}

// Variable returns the value of a name, without running a cell.
func Variable(s *Session, name string) any {
	return s.linker.Value(s.checker.Names()[name]).Interface()
}

// DropOutputs forgets every Out[n].
func DropOutputs(s *Session) {
	for len(s.outputs) > 0 {
		s.dropOutput(s.outputs[0])
	}
}
