package display

import (
	"math"

	"github.com/mattn/go-runewidth"
)

// ruler measures text the same in every locale.
var ruler = &runewidth.Condition{StrictEmojiNeutral: true}

// Columns returns how many columns of a terminal a text without escape codes takes.
func Columns(text string) int { return ruler.StringWidth(text) }

// Shorten cuts a text without escape codes to that many columns, of which the last is then an ellipsis.
func Shorten(text string, columns int) string { return ruler.Truncate(text, columns, ellipsis) }

func (s Style) fits(columns int) bool { return s.Width <= 0 || columns <= s.Width }

// roomAfter returns how much of a line is left after some columns.
func (s Style) roomAfter(columns int) int {
	if s.Width <= 0 {
		return math.MaxInt
	}
	return s.Width - columns
}
