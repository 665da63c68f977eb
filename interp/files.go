package interp

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/arrayfile"
	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/shell"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

const (
	maxRunDepth    = 20 // of scripts that run scripts
	maxScriptBytes = 16 << 20
	savedHeading   = "// Cells of an xrepl session. Run them with xrepl run, or with %run.\n"
)

var errTooDeep = fmt.Errorf("scripts that run scripts more than %d deep are not supported; does one run itself?", maxRunDepth)

// fileError names the file that the user typed, and not the system call.
func fileError(verb, path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}

func readScript(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case info.Size() > maxScriptBytes:
		err = fmt.Errorf("it has %s, and the limit for a script is %s", display.Bytes(info.Size()), display.Bytes(maxScriptBytes))
	}
	var source []byte
	if err == nil {
		source, err = os.ReadFile(path)
	}
	if err == nil && bytes.IndexByte(source, 0) >= 0 {
		err = errors.New("it is not text")
	}
	if err != nil {
		return nil, fileError("read", path, err)
	}
	return source, nil
}

func writeFile(path string, data []byte) error {
	if err := arrayfile.Replace(path, func(w io.Writer) error { _, err := w.Write(data); return err }); err != nil {
		return fileError("write", path, err)
	}
	return nil
}

func (c command) needsFile() error {
	return fmt.Errorf("%s needs the name of a file, as in %s work.go", c.name, c.name)
}

// forced returns the operand without a -f before or after it, and whether there was one.
func (c command) forced() (name string, force bool) {
	name, force = strings.CutPrefix(c.text+" ", "-f ")
	if trimmed, after := strings.CutSuffix(name, " -f "); after {
		name, force = trimmed, true
	}
	return strings.TrimSpace(name), force
}

func (s *Session) save(c command) error {
	name, force := c.forced()
	path := shell.File(name)
	if path == "" {
		return c.needsFile()
	}
	if len(s.steps) == 0 {
		return errors.New("there is nothing to save: no cell has succeeded since the start or %reset")
	}
	if _, err := os.Stat(path); err == nil && !force && !s.savedBefore(path) {
		return fmt.Errorf("%s exists, and this session did not write it as it is; %%save -f %s replaces it", path, name)
	}
	script := []byte(savedHeading + scriptOf(s.steps))
	if err := writeFile(path, script); err != nil {
		return err
	}
	s.saved = append(s.saved, sha256.Sum256(script))
	s.print(fmt.Sprintf("saved %s in %s", display.Counted(len(s.steps), "cell"), path))
	return nil
}

func (s *Session) savedBefore(path string) bool {
	old, err := readScript(path)
	return err == nil && (len(old) == 0 || slices.Contains(s.saved, sha256.Sum256(old)))
}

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
	first, program := len(s.steps), syntax.HasPackageClause(syntax.Clean(string(source)))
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
		s.steps = s.steps[:min(first, len(s.steps))]
		s.keepStep(runLine(path, args))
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
