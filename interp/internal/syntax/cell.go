package syntax

import (
	"go/token"
	"strings"
)

const byteOrderMark = "\uFEFF"

// Cell is some text, and where it stands.
type Cell struct {
	Text string
	File string // "In[5]", or a script's name
	Line int    // of its first line, from 1
}

// Clean removes a byte-order mark and Windows line ends, and makes a comment of a first line that
// starts with #!.
func Clean(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n")
	if rest, ok := strings.CutPrefix(text, "#!"); ok {
		return "// " + rest
	}
	return text
}

// Blank reports whether the text holds only comments and space.
func Blank(text string) bool {
	s := scanUpTo(text, 1)
	return len(s.lexemes) == 0 && !s.runsOn
}

// HasPackageClause reports whether the text is a Go file.
func HasPackageClause(text string) bool {
	s := scanUpTo(text, 1)
	return len(s.lexemes) > 0 && s.lexemes[0].token == token.PACKAGE
}

// Silenced reports whether the text ends with a semicolon that the user wrote.
func Silenced(text string) bool {
	s := scan(text)
	return len(s.lexemes) > 0 && s.lexemes[len(s.lexemes)-1].text == ";"
}

// Cells cuts a script where the prompt would, but keeps neighbouring declarations together so that
// they may refer to each other.
func Cells(file, text string) []Cell {
	var cells []Cell
	start, end, line := 0, 0, 1
	joinable, joinedStart := false, 0
	var lines Lines
	for next := range strings.Lines(text) {
		end += len(next)
		cell := text[start:end]
		if lines.Add(next) && end < len(text) {
			continue
		}
		lines = Lines{}
		if s := scan(cell); len(s.lexemes) > 0 || s.runsOn {
			declares := declarationStarts(s.lexemes)
			if declares && joinable {
				cells[len(cells)-1].Text = text[joinedStart:end]
			} else {
				cells, joinedStart = append(cells, Cell{cell, file, line}), start
			}
			joinable = declares
		}
		start, line = end, line+strings.Count(cell, "\n")
	}
	return cells
}
