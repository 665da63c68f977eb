package interp

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/algo/launch"
	"github.com/xrepl-go/xrepl/interp/internal/host"
	"github.com/xrepl-go/xrepl/interp/internal/run"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// maxCommentBytes is how much is kept of the comments that are typed before a cell.
const maxCommentBytes = 16 << 10

// Options says where a session reads and writes. A nil reader is empty, and a nil writer discards.
type Options struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Color          bool
	Width          func() int // columns; nil or 0 is unlimited

	// Show takes tables, pictures and results, in order with what is written to Stdout and Stderr. If it is nil,
	// their text is written to Stdout.
	Show func(Rich)
	// Propose offers text as the next input, for %load. If it is nil, the text is run at once.
	Propose func(cell string)
	// Interactive lends the terminal to a program such as an editor or a shell command, and returns
	// the error of run. If it is nil, there is no terminal.
	Interactive func(run func(stdin, stdout, stderr *os.File) error) error
	// ReadLine returns the debugger's next command, or io.EOF to leave it. It is called while a cell runs, on any goroutine but on
	// one at a time. Meanwhile Interrupt stops only the debugger's command; to stop the cell, return ErrInterrupted.
	// If it is nil, the commands are the lines of Stdin. If only Stdin is nil, it also gives standard input, a line
	// whenever a cell reads one, and the prompt is then empty.
	ReadLine func(prompt string) (string, error)
	// Number is for a front end that counts cells itself. It returns the n of In[n] for the cell that Execute has
	// begun, never less than before; or 0, and then the cell leaves no history and no Out[n].
	Number func() int

	// Check starts the session as after %check on.
	Check bool
}

// Session is a series of cells, and the names that they have bound. Only Interrupt may be called while
// another method runs.
type Session struct {
	workspace
	settings
	guest
	options    Options
	machine    *run.Machine
	library    *host.Library
	launches   *launches // shared with the sessions of programs that this one runs
	count      int       // of cells begun
	unnumbered bool      // whether Options.Number gave the latest cell none
	history    []input
	moved      traffic
	comment    string              // typed since the last cell, and so the next one's
	saved      [][sha256.Size]byte // the scripts that %save has written
	script     bool                // whether the cells come from a script
	// postponed takes the top-level deferred calls of a script. It is nil if they run as their cell ends.
	postponed *run.Postponed
	depth     int // of the magics that are running cells
	quitDueIn int // the cell in which a quit would be meant for the debugger; see takesLateQuit

	busy     atomic.Int32 // the cells and scripts that are running
	orphaned atomic.Bool  // see GoroutineFailed

	cancelled context.Context // by Interrupt, for the cell or script that is running
	cancel    atomic.Pointer[context.CancelFunc]
	diverted  atomic.Pointer[context.CancelFunc] // what Interrupt does instead, while the debugger is open
}

// NewSession returns a session with no names. It opens no device.
func NewSession(options Options) *Session {
	s := &Session{options: options, settings: settings{status: true}, cancelled: context.Background()}
	s.machine = run.NewMachine(s.reportOrphan)
	var stdin io.Reader = strings.NewReader("")
	if options.ReadLine != nil {
		stdin = host.Asking(s.machine, func() (string, error) { return options.ReadLine("") })
	}
	s.library = host.New(s.machine, cmp.Or(options.Stdin, stdin), cmp.Or(options.Stdout, io.Discard), cmp.Or(options.Stderr, io.Discard))
	s.launches = newLaunches(options.Check)
	s.library.Launching = func(hooks *launch.Hooks) { s.launches.join(hooks) }
	s.newWorkspace()
	s.startTraffic()
	return s
}

func (s *Session) reportOrphan(err error) {
	s.orphaned.Store(true)
	fmt.Fprintln(s.library.Stderr(), withLine(err))
}

// GoroutineFailed reports whether a goroutine has failed while no cell was running. No call has
// returned that error, so the session has printed it.
func (s *Session) GoroutineFailed() bool {
	_ = s.machine.Failure() // there is none outside a script, but it waits for a report that is being printed
	return s.orphaned.Load()
}

// Execute runs one cell, and prints its value, tables, changes of state and traffic. It prints no
// error: the one that it returns is ready to show. A cell that fails changes no name. Text with
// nothing but comments and space is no cell. It waits for all tasks; the failure of one that no Wait
// has returned is an error too, but the cell keeps its names.
func (s *Session) Execute(cell string) error {
	defer s.library.Flush()
	text := syntax.Clean(cell)
	if syntax.Blank(text) {
		if comment := strings.TrimSpace(text); comment != "" && len(s.comment) < maxCommentBytes {
			s.comment += comment + "\n"
		}
		return nil
	}
	if s.takesLateQuit(text) {
		return nil
	}
	defer func() { s.comment = "" }()
	defer s.begin()()
	number, saved := s.count+1, len(s.succeeded)
	if s.options.Number != nil {
		number = s.options.Number()
	}
	if s.unnumbered = number == 0; s.unnumbered {
		defer func() { s.succeeded = s.succeeded[:min(saved, len(s.succeeded))] }()
	} else {
		s.count, s.history = number, append(s.history, input{number, text})
	}
	err := s.executeText(s.inputName(), text)
	if err != nil && s.quitDueIn == s.count { // this too may have been a command
		s.quitDueIn++
	}
	if s.options.ReadLine != nil {
		err = s.launches.withHint(err)
	}
	if s.ended != nil {
		return s.ended(text, err)
	}
	return err
}

func (s *Session) inputName() string {
	if s.unnumbered {
		return "In[]"
	}
	return fmt.Sprintf("In[%d]", s.count)
}

// executeText runs what was typed as one input. Lines of magics may stand among its Go, as in a notebook.
func (s *Session) executeText(name, text string) error {
	whole := syntax.Cell{Text: text, File: name, Line: 1}
	if syntax.HasPackageClause(text) {
		return s.metered(func() error { return ended(name, s.runApart(name, []byte(text), nil)) })
	}
	for _, part := range s.partsOf(whole) {
		if err := s.execute(part); err != nil {
			return err
		}
	}
	return nil
}

// begin forgets an interrupt that was meant for an earlier cell, unless a magic of that cell is running.
func (s *Session) begin() (end func()) {
	if s.depth == 0 {
		cancelled, cancel := context.WithCancel(context.Background())
		s.cancelled = cancelled
		s.cancel.Store(&cancel)
	}
	s.busy.Add(1)
	return func() { s.busy.Add(-1) }
}

// Interrupt makes the running cell or script return ErrInterrupted, and ends the goroutines, tasks
// and ranks that any cell has started. Between cells it does nothing; for the debugger, see Options.ReadLine.
func (s *Session) Interrupt() {
	if cancel := s.diverted.Load(); cancel != nil {
		(*cancel)()
		return
	}
	if cancel := s.cancel.Load(); cancel != nil {
		(*cancel)()
	}
	// Between two runs a cell may be waiting for devices that another goroutine's kernel has.
	if !s.machine.Interrupt() && s.busy.Load() > 0 && s.library.InKernel() {
		s.machine.Stop(ErrInterrupted)
	}
}

// Count returns the n of the next In[n].
func (s *Session) Count() int { return s.count + 1 }

// Incomplete reports whether a cell needs more lines. It takes time in proportion to the text.
func Incomplete(cell string) bool { return syntax.Incomplete(syntax.Clean(cell)) }

// Lines is Incomplete for a cell that arrives line by line, and looks at each line once. The zero value
// starts a cell.
type Lines struct{ lines syntax.Lines }

// Add takes the next line, and reports whether the cell needs more.
func (l *Lines) Add(line string) (incomplete bool) { return l.lines.Add(line) }
