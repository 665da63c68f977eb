package editor

import (
	"fmt"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/xrepl-go/xrepl/internal/display"
)

const tabWidth = 4

// glyph is how one character of a line shows.
type glyph struct {
	offset int // in the line
	look   string
	width  int
}

// glyphs returns the characters of a line that begins at a tab stop.
func glyphs(line string) iter.Seq[glyph] {
	return func(yield func(glyph) bool) {
		column := 0
		for characters := graphemes.FromString(line); characters.Next(); {
			look := lookOf(characters.Value(), column)
			g := glyph{characters.Start(), look, display.Columns(look)}
			if column += g.width; !yield(g) {
				return
			}
		}
	}
}

// lookOf spells out a character that the terminal would obey, or would not show.
func lookOf(character string, column int) string {
	switch r, _ := utf8.DecodeRuneInString(character); {
	case r == '\t':
		return strings.Repeat(" ", tabWidth-column%tabWidth)
	case r < utf8.RuneSelf && unicode.IsControl(r):
		return "^" + string(r^0x40)
	case !utf8.ValidString(character):
		return string(utf8.RuneError)
	case r >= utf8.RuneSelf && (unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) || display.Columns(character) == 0):
		return fmt.Sprintf("<%U>", r)
	}
	return character
}

func columnAtCursor(t text) (column int) {
	for g := range glyphs(t.before[lineStart(t):]) {
		column += g.width
	}
	return column
}

// offsetOfColumn returns where the character in a column starts, or the line's length if it is too short.
func offsetOfColumn(line string, column int) int {
	for g := range glyphs(line) {
		if column -= g.width; column < 0 {
			return g.offset
		}
	}
	return len(line)
}

// clipped returns as much of a line as fits.
func clipped(line string, room int) row {
	var r row
	for g := range glyphs(line) {
		if r.width+g.width > room {
			break
		}
		r = row{r.text + g.look, r.width + g.width}
	}
	return r
}

// Printable returns a cell as the editor shows it, with nothing but its line ends for a terminal to obey.
func Printable(cell string) string {
	var out strings.Builder
	for i, line := range strings.Split(cell, "\n") {
		if i > 0 {
			out.WriteByte('\n')
		}
		for g := range glyphs(line) {
			out.WriteString(g.look)
		}
	}
	return out.String()
}
