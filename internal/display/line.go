package display

import "strings"

const (
	indent   = "  "
	gutter   = "  "
	ellipsis = "…"
)

// span is text in one ink. Text is measured and cut as spans, before it has escape codes.
type span struct {
	text string
	ink  ink
}

func plain(text string) span { return span{text: text} }

type line []span

func (l line) width() int {
	width := 0
	for _, piece := range l {
		width += Columns(piece.text)
	}
	return width
}

// render returns l, cut off at the style's width.
func (s Style) render(l line) string {
	var out strings.Builder
	cut, room := !s.fits(l.width()), s.Width
	for _, piece := range l {
		width := Columns(piece.text)
		if cut && width >= room {
			out.WriteString(s.paint(ruler.Truncate(piece.text, room-1, "")+ellipsis, piece.ink))
			break
		}
		out.WriteString(s.paint(piece.text, piece.ink))
		room -= width
	}
	return out.String()
}

func (s Style) renderAll(lines []line) string {
	var out strings.Builder
	for _, l := range lines {
		out.WriteString(s.render(l) + "\n")
	}
	return out.String()
}

// row has one span for each column.
type row []span

func heading(names ...string) row {
	r := make(row, len(names))
	for i, name := range names {
		r[i] = span{name, faint}
	}
	return r
}

// columns holds the width of each column of a table.
type columns []int

// absent is the width of a column that is left out, with its gutter.
const absent = -len(gutter)

func measure(rows []row) columns {
	var widths columns
	for _, r := range rows {
		for i, entry := range r {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], Columns(entry.text))
		}
	}
	return widths
}

// offset returns how far from the left edge a column starts.
func (c columns) offset(column int) int {
	offset := len(indent)
	for _, width := range c[:column] {
		offset += width + len(gutter)
	}
	return offset
}

// align pads a row's entries to their columns, shortens those that are too wide, and leaves no space at the end.
func (c columns) align(r row) line {
	var l line
	used := 0
	for i, entry := range r {
		if entry.text == "" || c[i] == absent {
			continue
		}
		entry.text = Shorten(entry.text, c[i])
		l = append(l, plain(strings.Repeat(" ", c.offset(i)-used)), entry)
		used = c.offset(i) + Columns(entry.text)
	}
	return l
}

// fitsTable reports whether the rows fit side by side, with nothing shortened.
func (s Style) fitsTable(rows []row) bool {
	return s.fits(measure(rows).offset(len(rows[0])) - len(gutter))
}

// tabulate lays rows out with each column as wide as its widest entry.
func tabulate(rows []row) []line {
	widths, lines := measure(rows), make([]line, len(rows))
	for i, r := range rows {
		lines[i] = widths.align(r)
	}
	return lines
}
