package interp

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/xrepl-go/xrepl/internal/shell"
	"github.com/xrepl-go/xrepl/interp/internal/symbols"
)

// lingering is how long output is awaited from what a shell has left running.
const lingering = 100 * time.Millisecond

// negates reports whether a cell that starts with ! is Go. It is if it checks. It also is if it parses and starts
// with a name of Go's that is no program, since as a command, a mistaken !a > b would overwrite the file b.
func (s *Session) negates(c command) bool {
	if s.checks(c.source) {
		return true
	}
	text, name := strings.TrimLeft(c.text, "!( "), leadingName(c.text)
	if _, isPackage := symbols.Path(name); s.checker.Names()[name] == nil && (!isPackage || !strings.HasPrefix(text, name+".")) {
		return false
	}
	if _, err := c.source.Parse(token.NewFileSet()); err != nil {
		return false
	}
	_, missing := exec.LookPath(strings.Fields(text)[0])
	return missing != nil
}

// leadingName returns the name that an expression starts with, or "".
func leadingName(expression string) string {
	text := strings.TrimLeft(expression, "!( ")
	return text[:len(text)-len(strings.TrimLeftFunc(text, isWordRune))]
}

func (s *Session) runShell(c command) error {
	words := shell.Scan(c.text)
	switch {
	case len(words) == 0:
		return errors.New("! needs a command, as in !ls")
	case words[0].Text == "cd" && len(words) == 2 && !strings.ContainsAny(c.text, ";&|"):
		return fmt.Errorf("each command has a shell of its own, so cd would change nothing; use os.Chdir(%q)", shell.Home(words[1].Text))
	}
	var err error
	if s.options.Interactive != nil {
		err = s.onTerminal(shell.Command(context.Background(), c.text)) // Ctrl-C is the command's to handle
	} else {
		err = s.detached(shell.Command(s.cancelled, c.text))
	}
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case s.cancelled.Err() != nil:
		return ErrInterrupted
	}
	return fmt.Errorf("%s: %w", words[0].Text, err)
}

func (s *Session) onTerminal(command *exec.Cmd) error {
	s.library.Flush()
	return s.options.Interactive(func(stdin, stdout, stderr *os.File) error {
		command.Stdin, command.Stdout, command.Stderr = stdin, stdout, stderr
		return command.Run()
	})
}

// detached runs a command without input, which might be the cells that follow.
func (s *Session) detached(command *exec.Cmd) error {
	s.library.Flush()
	shell.Detach(command)
	command.Stdout, command.Stderr, command.WaitDelay = s.options.Stdout, s.options.Stderr, lingering
	return command.Run()
}
