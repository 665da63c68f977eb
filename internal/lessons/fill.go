package lessons

import (
	"regexp"
	"strings"

	"github.com/xrepl-go/xrepl/internal/display"
)

// glue is a space at which no line breaks.
const glue = "\u00a0"

var (
	colorCode = regexp.MustCompile("\x1b\\[[0-9;]*m")
	quantity  = regexp.MustCompile(`(\d) ([KMGT]i?B|B)\b`)
)

func columns(text string) int { return display.Columns(colorCode.ReplaceAllString(text, "")) }

// wrap fills the lines of one paragraph, which may have colours.
func wrap(paragraph string, width int) string {
	var out strings.Builder
	used := 0
	for _, word := range strings.FieldsFunc(quantity.ReplaceAllString(paragraph, "$1"+glue+"$2"), func(r rune) bool { return strings.ContainsRune(" \t\n", r) }) {
		if used > 0 && used+1+columns(word) > width {
			out.WriteByte('\n')
			used = 0
		} else if used > 0 {
			out.WriteByte(' ')
			used++
		}
		out.WriteString(strings.ReplaceAll(word, glue, " "))
		used += columns(word)
	}
	return out.String()
}

// hang puts one text before the first line, and another before the others.
func hang(first, others, lines string) string {
	return first + strings.ReplaceAll(lines, "\n", "\n"+others)
}
