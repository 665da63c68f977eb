package interp_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
)

// A console is a session, and what it has printed.
type console struct {
	*interp.Session
	t   *testing.T
	out strings.Builder
}

func newConsole(t *testing.T, options interp.Options) *console {
	c := &console{t: t}
	options.Stdout, options.Stderr = &c.out, &c.out
	c.Session = interp.NewSession(options)
	return c
}

// run returns what cells print, with their errors.
func (c *console) run(cells ...string) string {
	c.out.Reset()
	for _, cell := range cells {
		if err := c.Execute(cell); err != nil {
			fmt.Fprintln(&c.out, "error:", err)
		}
	}
	return c.out.String()
}

func (c *console) expect(cell, want string) {
	c.t.Helper()
	if got := c.run(cell); !strings.Contains(got, want) || !strings.Contains(want, "error:") && strings.Contains(got, "error:") {
		c.t.Errorf("%s: got %q, want %q in it", cell, got, want)
	}
}

func (c *console) match(cell, pattern string) {
	c.t.Helper()
	if got := c.run(cell); !regexp.MustCompile(`^` + pattern + `$`).MatchString(got) {
		c.t.Errorf("%s: got %q, want %q", cell, got, pattern)
	}
}

func execute(t testing.TB, s *interp.Session, cell string) {
	t.Helper()
	if err := s.Execute(cell); err != nil {
		t.Fatalf("%s: %v", cell, err)
	}
}

// runScript returns all that a script prints, and then its error.
func runScript(t *testing.T, source string, args ...string) string {
	t.Helper()
	var out strings.Builder
	s := interp.NewSession(interp.Options{Stdin: strings.NewReader("7 eight\n"), Stdout: &out, Stderr: &out})
	if err := s.RunScript("script.go", []byte(source), args); err != nil {
		out.WriteString("error: " + err.Error() + "\n")
	}
	return out.String()
}

func inTempDir(t *testing.T) string {
	folder := t.TempDir()
	t.Chdir(folder)
	return folder
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
