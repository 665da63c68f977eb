package interp

import (
	"context"
	"fmt"
	"go/types"
	"reflect"
	"slices"

	"github.com/xrepl-go/xrepl/internal/backstage"
	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/tasks"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

func init() {
	backstage.Of = func(session any) backstage.Session { return stage{session.(*Session)} }
}

// guest is what a lesson has added to a session.
type guest struct {
	added []magic
	ran   func(backstage.Cell)
	ended func(input string, err error) error
	calls map[string][]string // the names that the functions and types under each name read
}

// stage is a backstage.Session.
type stage struct{ *Session }

func (s stage) AddMagics(magics ...backstage.Magic) {
	for _, m := range magics {
		row := magic{name: m.Name, usage: m.Usage, summary: m.Summary, run: func(_ *Session, c command) error { return m.Run(c.text) }}
		if m.Usage != "" {
			row.operand = wordsOperand
		}
		s.added = append(slices.DeleteFunc(s.added, func(old magic) bool { return old.name == m.Name }), row)
	}
}

func (s stage) Watch(ran func(backstage.Cell), ended func(string, error) error) {
	s.ran, s.ended, s.calls = ran, ended, map[string][]string{}
}

// within calls run as part of the cell that is running, so that a Ctrl-C meant for that cell stops it too. Between
// cells it calls run as a cell of its own.
func (s stage) within(run func() error) error {
	defer s.library.Flush()
	if s.busy.Load() == 0 {
		defer s.begin()()
	}
	s.depth++
	defer func() { s.depth-- }()
	return run()
}

func (s stage) Execute(input string) error {
	return s.within(func() error { return s.Session.Execute(input) })
}

func (s stage) Run(name, input string) error {
	return s.within(func() error { return s.executeText(name, syntax.Clean(input)) })
}

func (s stage) Replay(cell backstage.Cell) error {
	s.count, s.lazy = cell.Number, cell.Lazy
	for name, declared := range cell.Types {
		if s.checker.Names()[name] == nil {
			if err := s.Run(s.inputName(), fmt.Sprintf("var %s %s", name, declared)); err != nil {
				return err
			}
		}
	}
	return s.Run(s.inputName(), cell.Text)
}

func (s stage) Propose(input string) bool {
	if s.options.Propose != nil {
		s.options.Propose(input)
	}
	return s.options.Propose != nil
}

func (s stage) AwaitKey(next string) bool {
	return s.within(func() error {
		if !s.awaitKey(next) {
			return ErrInterrupted
		}
		return nil
	}) == nil
}

func (s stage) Reset() error {
	s.moved.total.Stop()
	s.moved = traffic{}
	s.startTraffic()
	return s.reset(command{})
}

func (s stage) Variable(name string) reflect.Value {
	if variable, ok := s.checker.Names()[name].(*types.Var); ok {
		return s.linker.Value(variable)
	}
	return reflect.Value{}
}

func (s stage) Tasks() []tasks.Record    { return s.library.Tasks().History() }
func (s stage) Context() context.Context { return s.cancelled }
func (s stage) Print(text string)        { s.print(text); s.library.Flush() }
func (s stage) Show(text, html string)   { s.show(Rich{Text: text, HTML: html}); s.library.Flush() }
func (s stage) Warn(text string)         { s.warn([]string{text}); s.library.Flush() }
func (s stage) Style() display.Style     { return s.style() }
