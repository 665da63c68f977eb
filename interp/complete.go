package interp

import (
	"slices"
	"strings"
	"unicode"
)

// Completion is what may stand at the cursor.
type Completion struct {
	Start      int      // byte offset in the cell of the text that a candidate replaces, up to the cursor
	Candidates []string // sorted, whole words
}

// Complete returns the words that may stand at the cursor, a byte offset in the cell. It runs nothing.
func (s *Session) Complete(cell string, cursor int) Completion {
	cursor = min(max(cursor, 0), len(cell))
	start := wordStart(cell, cursor)
	var names []string
	for name := range s.checker.Names() {
		if strings.HasPrefix(name, cell[start:cursor]) && !isOutput(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return Completion{Start: start, Candidates: names}
}

// Inspect returns the signature and documentation of the name at the cursor, or "". It runs nothing.
func (s *Session) Inspect(cell string, cursor int) string {
	cursor = min(max(cursor, 0), len(cell))
	if object := s.checker.Names()[cell[wordStart(cell, cursor):cursor]]; object != nil {
		return s.summary(object)
	}
	return ""
}

func wordStart(cell string, cursor int) int {
	return len(strings.TrimRightFunc(cell[:cursor], func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }))
}
