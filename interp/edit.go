package interp

import (
	"cmp"
	"errors"
	"fmt"

	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/xrepl-go/xrepl/internal/shell"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

const unchanged = "nothing has changed, so nothing runs"

func (s *Session) edit(c command) error {
	if s.options.Interactive == nil {
		return errors.New("%edit needs a terminal for the editor; edit the file elsewhere, and use %run FILE")
	}
	switch _, missing := os.Stat(c.text); {
	case c.text == "":
		return s.editText(s.lastCell())
	case s.definitions[c.text].code != "":
		return s.editText(s.definitions[c.text].source())
	case missing != nil && s.checker.Names()[c.text] != nil:
		return fmt.Errorf("%s is not a function or a type; for a file of that name, write ./%s", c.text, c.text)
	}
	path := shell.File(c.text)
	before, _ := readScript(path) // it may be new
	if err := s.openEditor(path); err != nil {
		return err
	}
	if after, _ := readScript(path); slices.Equal(before, after) {
		s.print(unchanged)
		return nil
	}
	return s.runPath(path, nil)
}

// editable returns the names of the functions, methods and types.
func (s *Session) editable() (names []string) {
	for name, d := range s.definitions {
		if d.code != "" {
			names = append(names, name)
		}
	}
	return names
}

// beforeGo are the magics that %edit opens together with their code.
var beforeGo = []string{"%time", "%timeit", "%explain", "%trace", "%steps", "%debug"}

// lastCell returns the latest cell that is Go, or has a magic before its Go.
func (s *Session) lastCell() string {
	for _, cell := range slices.Backward(s.history) {
		c, isMagic := s.magicIn(syntax.Cell{Text: cell.text})
		if !isMagic || slices.Contains(beforeGo, c.name) && c.text != "" {
			return cell.text
		}
	}
	return ""
}

// editText runs what the user makes of a text. That takes the place of %edit in the history, so if it
// fails, the next %edit opens it again.
func (s *Session) editText(text string) error {
	folder, err := os.MkdirTemp("", "xrepl-edit-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "cell.go")
	text = strings.TrimSpace(text)
	if err := os.WriteFile(path, []byte(text+"\n"), 0o600); err != nil {
		return fileError("write", path, err)
	}
	if err := s.openEditor(path); err != nil {
		return err
	}
	source, err := readScript(path)
	if err != nil {
		return err
	}
	edited := strings.TrimRightFunc(string(source), unicode.IsSpace)
	if edited == text {
		s.print(unchanged)
		return nil
	}
	if !s.script {
		s.history[len(s.history)-1].text = edited
	}
	return s.runText(s.inputName(), edited)
}

func (s *Session) openEditor(path string) error {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), "vi")
	words, err := shell.Split(editor)
	if _, missing := exec.LookPath(editor); missing == nil { // its path may have spaces
		words, err = []string{editor}, nil
	}
	if err == nil {
		path, err = filepath.Abs(path) // so that no name reads as an option
	}
	if err == nil {
		err = s.onTerminal(exec.Command(words[0], append(words[1:], path)...))
	}
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("the editor %s is not installed; set EDITOR to one that is", words[0])
	} else if err != nil {
		return fmt.Errorf("the editor %s failed, so nothing runs: %w", editor, err)
	}
	return nil
}
