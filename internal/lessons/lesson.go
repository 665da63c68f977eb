package lessons

import (
	"fmt"
	"io/fs"
	"strings"

	"github.com/xrepl-go/xrepl/internal/lessons/judge"
)

// A lesson is one file.
type lesson struct {
	name    string // "halos", for 04-halos.md
	folder  fs.FS
	file    string // within it
	path    string // for messages
	source  string
	title   string
	intro   string // Markdown
	machine judge.Machine
	pages   []*page
}

type pageKind int

const (
	reading pageKind = iota
	prediction
	exercise
)

// A page is what stands under one ## heading.
type page struct {
	kind  pageKind
	title string // with the kind's word
	body  section

	answer *section // of a prediction

	rules                  judge.Exercise
	given, check, solution *section
	hints, wrongs          []*section
}

// A section is text and code in turn. A quote that has a meaning is kept apart.
type section struct {
	line  int
	parts []part
	quote string
}

// A part is Markdown, and the cell that follows it, if any.
type part struct {
	text   string
	code   string
	output string // that the code must print
	line   int    // of the code
}

func (s *section) cells() (cells []string) {
	for _, p := range s.parts {
		if p.code != "" {
			cells = append(cells, p.code)
		}
	}
	return cells
}

// text returns the Markdown without the cells.
func (s *section) text() string {
	var text strings.Builder
	for _, p := range s.parts {
		text.WriteString(p.text)
	}
	return strings.TrimSpace(text.String())
}

// markdown returns the text with the cells.
func (s *section) markdown() string {
	var text strings.Builder
	for _, p := range s.parts {
		text.WriteString(p.text + fenced(p.code))
	}
	return strings.TrimSpace(text.String())
}

func fenced(code string) string {
	if code == "" {
		return ""
	}
	return "````go\n" + code + "\n````\n\n"
}

// asksAbout reports whether a part's code is the one to predict.
func (p *page) asksAbout(i int) bool {
	later := section{parts: p.body.parts[i:]}
	return p.kind == prediction && p.body.parts[i].code != "" && len(later.cells()) == 1
}

// explain returns the text of the first wrong answer whose quote is in a verdict or an error.
func (p *page) explain(message string) string {
	if strings.Contains(message, judge.TypedIn) { // its wrong values would pass for those of another mistake
		message = judge.TypedIn
	}
	for _, wrong := range p.wrongs {
		if wrong.text() != "" && says(message, wrong.quote) {
			return wrong.text()
		}
	}
	return ""
}

func (l *lesson) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", l.path, line, fmt.Sprintf(format, args...))
}
