package lessons

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/lessons/judge"
	"github.com/xrepl-go/xrepl/interp"
)

func TestMain(m *testing.M) {
	if slices.Equal(os.Args[1:], []string{judge.Argument}) {
		os.Exit(judge.Serve())
	}
	os.Setenv("GORACE", "atexit_sleep_ms=0") // for the judge's processes
	m.Run()
}

// folderOf writes pairs of a name and a text, in which ~~~ stands for the backticks of a fence.
func folderOf(t *testing.T, files ...string) string {
	t.Helper()
	folder := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		must(t, os.WriteFile(filepath.Join(folder, file[0]), []byte(strings.ReplaceAll(file[1], "~~~", "```")), 0o666))
	}
	return folder
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func opened(t *testing.T, words ...string) *Course {
	t.Helper()
	c, err := Open(words)
	must(t, err)
	return c
}

// exerciseOf returns a page. Its check is settings, and maybe Go after an empty line.
func exerciseOf(given, solution, check string) string {
	settings, code, _ := strings.Cut(check, "\n\n")
	return "## Exercise: Task\nDo it.\n### Given\n~~~go\n" + given + "\n~~~\n### Check\n" + settings + "\n~~~go\n" + code +
		"\n~~~\n### Hint\nThink.\n### Solution\n~~~go\n" + solution + "\n~~~\n"
}

// student types into a session without a terminal.
type student struct {
	t       *testing.T
	session *interp.Session
	out     strings.Builder
}

func newStudent(t *testing.T) *student {
	s := &student{t: t}
	s.session = interp.NewSession(interp.Options{Stdout: &s.out, Stderr: &s.out})
	return s
}

func enrol(t *testing.T, words ...string) *student {
	t.Helper()
	s := newStudent(t)
	must(t, opened(t, words...).Teach(s.session))
	return s
}

func freshState(t *testing.T) (progressFile string) {
	state := t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	must(t, os.Mkdir(filepath.Join(state, "xrepl"), 0o777))
	return filepath.Join(state, "xrepl", "progress.json")
}

// types runs cells, and keeps what the last one prints.
func (s *student) types(cells ...string) *student {
	for _, cell := range cells {
		s.out.Reset()
		if err := s.session.Execute(cell); err != nil {
			s.out.WriteString("error: " + err.Error())
		}
	}
	return s
}

// sees checks for texts, wherever the lines break. One that starts with ! must be absent.
func (s *student) sees(texts ...string) *student {
	s.t.Helper()
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(strings.Join(strings.Fields(s.out.String()), " "), text) == absent {
			s.t.Errorf("%q should be there: %v, but the output is\n%s", text, !absent, &s.out)
		}
	}
	return s
}
