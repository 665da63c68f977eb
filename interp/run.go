package interp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/xrepl-go/xrepl/internal/shell"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

const maxRunDepth = 20 // of scripts that run scripts

var errTooDeep = fmt.Errorf("scripts that run scripts more than %d deep are not supported; does one run itself?", maxRunDepth)

func (s *Session) load(c command) error {
	path := shell.File(c.text)
	if path == "" {
		return c.needsFile()
	}
	source, err := readScript(path)
	if err != nil {
		return err
	}
	if s.options.Propose == nil || s.script {
		return s.runText(path, string(source))
	}
	s.options.Propose(strings.TrimSpace(strings.ReplaceAll(syntax.Clean(string(source)), "\r\n", "\n")))
	return nil
}

// runText runs a text as if it had been typed, and returns an error that is placed.
func (s *Session) runText(name, text string) error {
	if s.depth >= maxRunDepth {
		return errTooDeep
	}
	s.depth++
	defer func() { s.depth-- }()
	return asPlaced(s.executeText(name, syntax.Clean(text)))
}

func (s *Session) runFile(c command) error {
	words, err := shell.Split(c.text)
	if info, missing := os.Stat(shell.File(c.text)); missing == nil && !info.IsDir() {
		words, err = []string{shell.File(c.text)}, nil
	}
	if err != nil {
		return err
	}
	if len(words) == 0 {
		return c.needsFile()
	}
	return s.runPath(words[0], words[1:])
}

// runPath runs a script inside the session, which it cannot end.
func (s *Session) runPath(path string, args []string) error {
	source, err := readScript(path)
	if err != nil {
		return err
	}
	if s.depth >= maxRunDepth {
		return errTooDeep
	}
	s.depth++
	defer func() { s.depth-- }()
	first, program := len(s.succeeded), syntax.HasPackageClause(syntax.Clean(string(source)))
	if program {
		err = s.runApart(path, source, args)
	} else {
		defer s.library.SetArgs(s.library.Args())
		err = s.RunScript(path, source, args)
	}
	if err := ended(path, err); err != nil {
		return placed{err}
	}
	if program || len(args) > 0 { // their cells alone would not give the same results
		s.succeeded = s.succeeded[:min(first, len(s.succeeded))]
		s.keepForSave(runLine(path, args))
	}
	return nil
}

// ended returns the error of a script inside the session, where os.Exit ends only the script.
func ended(name string, err error) error {
	switch exit, ok := errors.AsType[*ExitError](err); {
	case !ok:
		return err
	case exit.Code != 0:
		return fmt.Errorf("%s: exit status %d", name, exit.Code)
	}
	return nil
}

func runLine(path string, args []string) string {
	line := "%run"
	for _, word := range append([]string{path}, args...) {
		line += " " + cmp.Or(shell.Escape(word), `""`)
	}
	return line
}

// runApart runs a Go program in a session of its own, so that its end stops no goroutine of a cell.
func (s *Session) runApart(name string, source []byte, args []string) error {
	s.library.Flush()
	apart := NewSession(s.options)
	apart.cancelled, apart.depth, apart.launches = s.cancelled, s.depth+1, s.launches
	defer context.AfterFunc(s.cancelled, apart.Interrupt)()
	return apart.RunScript(name, source, args)
}
