package picture

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/xrepl-go/xrepl/internal/display"
)

const (
	usualColumns = 80 // where the width has no limit
	maxColumns   = 120
)

func columnsOf(style display.Style) int {
	return min(cmp.Or(max(style.Width, 0), usualColumns), maxColumns)
}

// A sheet is text that is written at any place. It grows downwards, and drops what lies beyond its sides.
type sheet struct {
	width int
	rows  [][]mark
}

// A mark is a sign that is one column wide.
type mark struct {
	sign rune
	ink  ink
}

var blank = mark{' ', plain}

func (s *sheet) put(x, y int, text string, with ink) {
	for len(s.rows) <= y {
		s.rows = append(s.rows, slices.Repeat([]mark{blank}, s.width))
	}
	for i, sign := range []rune(text) {
		if x+i >= 0 && x+i < s.width {
			s.rows[y][x+i] = mark{sign, with}
		}
	}
}

// label writes a text as near to a place as the sides allow, unless it would touch another.
func (s *sheet) label(x, y int, text string, with ink) {
	s.put(0, y, "", plain)
	length := display.Columns(text)
	x = min(x, s.width-length)
	if x >= 0 && !slices.ContainsFunc(s.rows[y][max(x-1, 0):min(x+length+1, s.width)], func(m mark) bool { return m != blank }) {
		s.put(x, y, text, with)
	}
}

func (s *sheet) text(style display.Style) string {
	var out strings.Builder
	for _, row := range s.rows {
		for len(row) > 0 && row[len(row)-1].sign == ' ' {
			row = row[:len(row)-1]
		}
		for len(row) > 0 {
			with, run := row[0].ink, []rune(nil)
			for ; len(row) > 0 && row[0].ink == with; row = row[1:] {
				run = append(run, row[0].sign)
			}
			out.WriteString(with.paint(string(run), style))
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// printable returns a text on one line, without what a terminal would obey or XML refuse.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
}

func shorten(text string, columns int) string { return display.Shorten(printable(text), columns) }
