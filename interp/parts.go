package interp

import (
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/outline"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

var (
	cellHeading = regexp.MustCompile(`^// In\[\d+\]$`)
	magicLine   = regexp.MustCompile(`(?m)^\s*([%?!]|exit\b|quit\b)|\?\s*$`)
)

// partsOf cuts an input into its magics and the Go between them.
func (s *Session) partsOf(whole syntax.Cell) []syntax.Cell {
	if strings.HasPrefix(whole.Text, savedHeading) {
		return cellsOf(whole.File, whole.Text)
	}
	lines := strings.SplitAfter(strings.TrimRight(whole.Text, " \t\n"), "\n")
	if len(lines) == 1 || !magicLine.MatchString(whole.Text) || s.checks(whole) {
		return []syntax.Cell{whole}
	}
	var parts []syntax.Cell
	next := 1 // the first line that no part has
	addGo := func(end int) {
		if text := strings.Join(lines[next-1:end-1], ""); !syntax.Blank(text) {
			parts = append(parts, syntax.Cell{Text: text, File: whole.File, Line: next})
		}
	}
	for _, cell := range syntax.Cells(whole.File, strings.Join(lines, "")) {
		if mayBeMagic(cell) {
			addGo(cell.Line)
			parts, next = append(parts, cell), cell.Line+strings.Count(strings.TrimSuffix(cell.Text, "\n"), "\n")+1
		}
	}
	addGo(len(lines) + 1)
	return parts
}

func mayBeMagic(cell syntax.Cell) bool {
	_, isSigned := signed(cell)
	_, isBare := bare(cell)
	return isSigned || isBare
}

// checks reports whether a cell is Go that could run.
func (s *Session) checks(source syntax.Cell) bool {
	cell, err := s.check(source)
	if err == nil {
		cell.Discard()
	}
	return err == nil
}

// cellsOf cuts a script into cells, each with the comment above it. In a script from %save, they
// are the cells that were typed: a line such as "// In[3]" starts each.
func cellsOf(file, text string) []syntax.Cell {
	var cells []syntax.Cell
	start, line, headed := 0, 1, false
	cut := func(end int) {
		cells = append(cells, sectionCells(syntax.Cell{Text: text[start:end], File: file, Line: line}, headed)...)
		line += strings.Count(text[start:end], "\n")
	}
	depth := 0
	for t := range outline.Tokens(text) {
		switch {
		case t.Kind == token.LBRACE:
			depth++
		case t.Kind == token.RBRACE:
			depth--
		case depth == 0 && t.Kind == token.COMMENT && (t.Start == 0 || text[t.Start-1] == '\n') && cellHeading.MatchString(strings.TrimSpace(t.Of(text))):
			cut(t.Start)
			start, headed = t.End, true
		}
	}
	cut(len(text))
	return cells
}

// sectionCells cuts a part of a script into cells. With whole it stays one cell, unless it has a magic in it.
func sectionCells(section syntax.Cell, whole bool) []syntax.Cell {
	cells := syntax.Cells(section.File, section.Text)
	if whole && len(cells) > 0 && !slices.ContainsFunc(cells, mayBeMagic) {
		return []syntax.Cell{section}
	}
	starts := outline.LinesOf(section.Text)
	for i, cell := range cells {
		comment := outline.Above(section.Text, starts[cell.Line-1]).Of(section.Text)
		if !syntax.Blank(comment) { // the end of a raw string
			comment = ""
		}
		cells[i].Text, cells[i].Line = comment+cell.Text, section.Line+cell.Line-1-strings.Count(comment, "\n")
	}
	return cells
}
