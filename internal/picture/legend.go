package picture

import (
	"strings"

	"github.com/xrepl-go/xrepl/internal/display"
)

// entryGap is the columns between two entries of a legend.
const entryGap = 3

// An entry of a legend says what a sign or an ink means. One without a sign is a remark.
type entry struct {
	sign rune
	ink  ink
	text string
}

func remark(text string) entry { return entry{ink: plain, text: text} }

func (e entry) indent() int {
	if e.sign == 0 {
		return 0
	}
	return 2
}

func (e entry) width() int { return e.indent() + display.Columns(e.text) }

// flow puts groups of entries on lines of some columns. Each group starts a line.
func flow(columns int, groups ...[]entry) (lines [][]entry) {
	for _, group := range groups {
		room := 0
		for _, e := range group {
			for part := range strings.SplitSeq(display.Style{Width: columns}.Wrap(e.text), "\n") {
				if e.text = shorten(part, columns-e.indent()); e.width() > room {
					lines, room = append(lines, nil), columns
				}
				lines[len(lines)-1], room = append(lines[len(lines)-1], e), room-e.width()-entryGap
			}
		}
	}
	return lines
}

func legendText(style display.Style, groups ...[]entry) string {
	var out strings.Builder
	for _, entries := range flow(columnsOf(style), groups...) {
		texts := make([]string, len(entries))
		for i, e := range entries {
			if texts[i] = e.text; e.sign != 0 {
				texts[i] = e.ink.paint(string(e.sign), style) + " " + e.text
			}
		}
		out.WriteString(strings.Join(texts, strings.Repeat(" ", entryGap)) + "\n")
	}
	return out.String()
}
