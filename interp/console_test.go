package interp_test

import (
	"fmt"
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
	options.Stdout = &c.out
	if options.Stderr == nil {
		options.Stderr = &c.out
	}
	c.Session = interp.NewSession(options)
	return c
}

// quietConsole returns a console that prints no status, after it has run some cells.
func quietConsole(t *testing.T, cells ...string) *console {
	t.Helper()
	c := newConsole(t, interp.Options{})
	c.prepare("%status off")
	c.prepare(cells...)
	return c
}

// prepare runs cells that must not fail.
func (c *console) prepare(cells ...string) {
	c.t.Helper()
	for _, cell := range cells {
		execute(c.t, c.Session, cell)
	}
}

// output returns what a cell prints, without the space around it, and its error.
func (c *console) output(cell string) (string, error) {
	c.out.Reset()
	err := c.Execute(cell)
	return strings.TrimSpace(c.out.String()), err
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

// expect checks that a cell prints a text, among others. It may fail only if the text has "error:".
func (c *console) expect(cell, want string) {
	c.t.Helper()
	if got := c.run(cell); !strings.Contains(got, want) || !strings.Contains(want, "error:") && strings.Contains(got, "error:") {
		c.t.Errorf("%s: got %q, want %q in it", cell, got, want)
	}
}

// match checks all that a cell prints against a regular expression.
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

// runScript returns all that a script prints, and then its error. Its standard input is the line "7 eight".
func runScript(t *testing.T, source string, args ...string) string {
	t.Helper()
	var out strings.Builder
	s := interp.NewSession(interp.Options{Stdin: strings.NewReader("7 eight\n"), Stdout: &out, Stderr: &out})
	if err := s.RunScript("script.go", []byte(source), args); err != nil {
		out.WriteString("error: " + err.Error() + "\n")
	}
	return out.String()
}
