package interp

import (
	"fmt"
	"go/token"
	"slices"
	"strings"
	"unicode"

	"github.com/xrepl-go/xrepl/internal/shell"
	"github.com/xrepl-go/xrepl/interp/internal/outline"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// A command is one use of a magic.
type command struct {
	name   string
	text   string      // the operand
	source syntax.Cell // the whole cell
	start  int         // of the operand in the cell
}

// signed returns the command of a cell that starts with %, ? or !, after any comments.
func signed(source syntax.Cell) (c command, ok bool) {
	start := -1
	for t := range outline.Tokens(source.Text) {
		if t.Kind != token.COMMENT {
			start = t.Start
			break
		}
	}
	if start < 0 || !strings.ContainsAny(source.Text[start:start+1], "%?!") {
		return c, false
	}
	rest := source.Text[start+1:]
	if source.Text[start] == '%' {
		rest = strings.TrimLeftFunc(strings.TrimPrefix(rest, "%"), isWordRune)
	}
	c = command{name: source.Text[start : len(source.Text)-len(rest)], source: source}
	rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
	c.text, c.start = strings.TrimSpace(rest), len(source.Text)-len(rest)
	return c, true
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// magicIn returns a cell's command, unless the cell is Go.
func (s *Session) magicIn(source syntax.Cell) (command, bool) {
	if c, ok := signed(source); ok {
		if c.name[0] == '%' && c.text == "?" {
			c.name, c.text = "?", c.name
		}
		return c, c.name != "!" || !s.negates(c)
	}
	c, ok := bare(source)
	return c, ok && s.checker.Names()[c.name] == nil
}

// bare returns the command of a cell that is exit or quit, or that ends in a question mark.
func bare(source syntax.Cell) (c command, ok bool) {
	if !slices.ContainsFunc([]string{"?", "exit", "quit"}, func(part string) bool { return strings.Contains(source.Text, part) }) {
		return c, false
	}
	statements := outline.Statements(source.Text)
	if len(statements) != 1 {
		return c, false
	}
	text := statements[0].Of(source.Text)
	c = command{name: "?", text: strings.TrimRight(text, "?"), source: source, start: statements[0].Start}
	if word := strings.TrimSuffix(text, "()"); word == "exit" || word == "quit" {
		c.name, c.text = word, ""
	}
	return c, c.text != text
}

func (c command) locate(err error) error {
	line := c.source.Line + strings.Count(strings.TrimRightFunc(c.source.Text[:c.start], unicode.IsSpace), "\n")
	return errorAt(token.Position{Filename: c.source.File, Line: line}, err)
}

// code returns the operand as a cell, with its lines and columns.
func (c command) code() syntax.Cell {
	text := []byte(c.source.Text)
	blank(text[:c.start])
	c.source.Text = string(text)
	return c.source
}

// blank turns a text into spaces, but for the ends of its lines.
func blank(text []byte) {
	for i, b := range text {
		if b != '\n' {
			text[i] = ' '
		}
	}
}

func withoutComment(operand string) string {
	for _, word := range shell.Scan(operand) {
		if operand[word.Start:word.End] == "//" {
			return strings.TrimSpace(operand[:word.Start])
		}
	}
	return operand
}

// withoutSemicolon drops one that ends an operand, as typed from the habit of silencing a cell, unless it is escaped.
func withoutSemicolon(operand string) string {
	if strings.HasSuffix(operand, `\;`) {
		return operand
	}
	return strings.TrimSpace(strings.TrimSuffix(operand, ";"))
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

func (c command) needsCode() error {
	if syntax.Blank(c.text) {
		return fmt.Errorf("%s needs code to run, as in %s a.Sum()", c.name, c.name)
	}
	return nil
}
