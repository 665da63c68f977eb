package interp

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/host"
	"github.com/xrepl-go/xrepl/interp/internal/lower"
	"github.com/xrepl-go/xrepl/interp/internal/run"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// Options says where a session reads and writes. A nil reader is empty, and a nil writer discards.
type Options struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Color          bool
	Width          func() int // columns; nil or 0 is unlimited

	// Propose offers text as the next input, for %load. If it is nil, the text is run at once.
	Propose func(cell string)
	// Interactive lends the terminal to a program such as an editor or a shell command, and returns
	// the error of run. If it is nil, there is no terminal.
	Interactive func(run func(stdin, stdout, stderr *os.File) error) error
}

// Session is a series of cells, and the names that they have bound. Only Interrupt may be called while
// another method runs.
type Session struct {
	options Options
	machine *run.Machine
	library *host.Library
	checker *check.Checker
	linker  *lower.Linker
	count   int      // of cells begun
	outputs []string // the names of the values that are kept, oldest first
	status  bool     // whether cells show tables, changes and traffic
	script  bool     // whether the cells come from a script
}

// NewSession returns a session with no names. It opens no device.
func NewSession(options Options) *Session {
	s := &Session{options: options, checker: check.New(), status: true}
	s.machine = run.NewMachine(func(err error) { fmt.Fprintln(s.library.Stderr(), locate(err)) })
	s.library = host.New(s.machine, cmp.Or[io.Reader](options.Stdin, strings.NewReader("")),
		cmp.Or(options.Stdout, io.Discard), cmp.Or(options.Stderr, io.Discard))
	s.linker = lower.NewLinker(s.checker, s.machine, s.library)
	return s
}

// Execute runs one cell, and prints its value, tables, changes of state and traffic. It prints no
// error: the one that it returns is ready to show. A cell that fails binds no name. Text with
// nothing but comments and space is no cell.
func (s *Session) Execute(cell string) error {
	defer s.library.Flush()
	text := syntax.Clean(cell)
	if syntax.Blank(text) {
		return nil
	}
	s.count++
	return s.execute(syntax.Cell{Text: text, File: fmt.Sprintf("In[%d]", s.count), Line: 1})
}

// Interrupt makes the running cell or script return ErrInterrupted, and ends the goroutines that
// any cell has started. Between cells it does nothing.
func (s *Session) Interrupt() { s.machine.Interrupt() }

// Count returns the n of the next In[n].
func (s *Session) Count() int { return s.count + 1 }

// Incomplete reports whether a cell needs more lines. It takes time in proportion to the text.
func Incomplete(cell string) bool { return syntax.Incomplete(syntax.Clean(cell)) }

func (s *Session) print(text string) {
	if text != "" {
		fmt.Fprintln(s.library.Stdout(), strings.TrimSuffix(text, "\n"))
	}
}
