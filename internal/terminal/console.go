package terminal

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/interp"
)

// ColorMode says when output is coloured. It is a flag.Value.
type ColorMode string

// The modes. ColorAuto colours a terminal, unless NO_COLOR is set or TERM is dumb.
const (
	ColorAuto   ColorMode = "auto"
	ColorAlways ColorMode = "always"
	ColorNever  ColorMode = "never"
)

// String returns the name that Set takes.
func (m *ColorMode) String() string { return string(*m) }

// Set chooses a mode by its name.
func (m *ColorMode) Set(name string) error {
	if mode := ColorMode(name); mode == ColorAuto || mode == ColorAlways || mode == ColorNever {
		*m = mode
		return nil
	}
	return errors.New("choose auto, always or never")
}

// Console is the standard streams of the process.
type Console struct {
	In, Out, Err *os.File
	Color        ColorMode
	Check        bool // whether sessions start with the checker of kernels on
	// Prepare, unless it is nil, gets the session of Prompt or RunPiped before the first cell. Its error ends them.
	Prepare func(*interp.Session) error
}

// Interactive reports whether a person types the input.
func (c Console) Interactive() bool { return isTerminal(c.In) }

// Style returns what standard output can show at the moment.
func (c Console) Style() display.Style { return c.styleOf(c.Out) }

func (c Console) styleOf(stream *os.File) display.Style {
	width, _, _ := term.GetSize(int(stream.Fd())) // 0, which is unlimited, for a file or a pipe
	capable := isTerminal(stream) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return display.Style{Width: max(width, 0), Color: c.Color == ColorAlways || c.Color == ColorAuto && capable}
}

// Report shows an error.
func (c Console) Report(err error) { fmt.Fprintln(c.Err, c.styleOf(c.Err).Alarm(err.Error())) }

// Interject shows an error at any time, also while a cell is being typed and the terminal is raw.
func (c Console) Interject(err error) {
	if !isTerminal(c.Err) {
		c.Report(err)
		return
	}
	fmt.Fprintf(c.Err, "\r\n%s\r\n", c.styleOf(c.Err).Alarm(err.Error()))
}

func (c Console) warn(err error) {
	if err != nil {
		fmt.Fprintln(c.Err, "warning:", err)
	}
}

func (c Console) options(stdin io.Reader, width func() int) interp.Options {
	return interp.Options{Stdin: stdin, Stdout: c.Out, Stderr: c.Err, Color: c.Style().Color, Width: width, Check: c.Check}
}

func (c Console) newSession(stdin io.Reader, width func() int) *interp.Session {
	return interp.NewSession(c.options(stdin, width))
}

func (c Console) prepare(session *interp.Session) error {
	if c.Prepare == nil {
		return nil
	}
	return c.Prepare(session)
}

func (c Console) width() int { return c.Style().Width }

func isTerminal(stream *os.File) bool { return term.IsTerminal(int(stream.Fd())) }

func asksToExit(err error) bool {
	_, ok := errors.AsType[*interp.ExitError](err)
	return ok
}
