package interp

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/xrepl-go/xrepl/internal/shell"
	"github.com/xrepl-go/xrepl/interp/internal/outline"
)

// takeOutput removes "-o FILE" from the start of the operand, and returns the file, if there is one.
func (c *command) takeOutput() (string, error) {
	words := shell.Scan(c.text)
	if len(words) == 0 || c.text[:words[0].End] != "-o" {
		return "", nil
	}
	if len(words) == 1 || words[1].Text == "" || words[1].Open != 0 {
		return "", fmt.Errorf("%s -o needs the name of a file, in quotes if it has spaces", c.name)
	}
	rest := strings.TrimLeftFunc(c.text[words[1].End:], unicode.IsSpace)
	c.text, c.start = rest, c.start+len(c.text)-len(rest)
	return shell.Home(words[1].Text), nil
}

// misplacedOutput refuses a -o after the code, which would otherwise be a puzzling error of Go.
func (c command) misplacedOutput() error {
	words := shell.Scan(c.text)
	if n := len(words); n > 2 && c.text[words[n-2].Start:words[n-2].End] == "-o" && filepath.Ext(words[n-1].Text) != "" {
		return fmt.Errorf("-o comes first: %s %s %s", c.name, c.text[words[n-2].Start:], strings.TrimSpace(c.text[:words[n-2].Start]))
	}
	return nil
}

// caption returns the code as it was typed, on one line and without comments.
func (c command) caption() string {
	var parts []string
	for _, statement := range outline.Statements(c.text) {
		parts = append(parts, strings.Join(strings.Fields(statement.Of(c.text)), " "))
	}
	return strings.Join(parts, "; ")
}

// completeOutput completes the file after -o, or the code.
func (s *Session) completeOutput(c command) Completion {
	text := c.source.Text
	words := shell.Scan(text[c.start:])
	if len(words) > 0 && words[0].Text == "-o" && c.start+words[0].End < len(text) {
		if len(words) == 1 || c.start+words[1].End == len(text) {
			return completeArgument(text, c.start)
		}
		c.start += words[1].End
	}
	return s.completeCode(c.code().Text)
}
