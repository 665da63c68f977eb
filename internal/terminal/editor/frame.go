package editor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/display"
)

// minRoom is the fewest columns that a prompt must leave for the cell; otherwise it is left out.
const minRoom = 10

// row is a line of the screen. It leaves the last column free, where terminals differ on wrapping.
type row struct {
	text  string // with its colours
	width int
}

// frame is what the editor shows.
type frame struct {
	rows              []row
	cursorRow, column int
}

// view is a place to show a draft.
type view struct {
	prompt string
	style  display.Style // with the width
	height int
	top    int // the first row shown of a cell that is too tall
}

// piece is the part of a line that lies on one row.
type piece struct {
	line       int // from 1
	start, end int // in the cell
	continues  bool
}

// wrap cuts a cell into pieces of at most room columns. Tab stops count from the start of a piece.
func wrap(cell string, room int) []piece {
	var pieces []piece
	start := 0
	for i, line := range strings.Split(cell, "\n") {
		for continues := false; ; continues = true {
			n := offsetOfColumn(line, room)
			if n == 0 {
				n = characterRight(text{after: line})
			}
			pieces = append(pieces, piece{i + 1, start, start + n, continues})
			if start, line = start+n, line[n:]; line == "" {
				break
			}
		}
		start++
	}
	return pieces
}

func (v *view) margin(p piece) string {
	switch {
	case v.style.Width < len(v.prompt)+minRoom:
		return ""
	case p.continues:
		return strings.Repeat(" ", len(v.prompt)+1)
	case p.line > 1:
		return Continuation(v.prompt) + " "
	}
	return v.prompt + " "
}

// Continuation returns the prompt of a cell's later lines, as wide as that of its first.
func Continuation(prompt string) string { return fmt.Sprintf("%*s", len(prompt), "...:") }

func (v *view) wrap(cell string) []piece {
	return wrap(cell, max(v.style.Width-len(v.margin(piece{}))-1, 1))
}

// whole shows all of a cell, as it stays on the screen, with the cursor in its last row.
func (v *view) whole(cell string) frame {
	rows := v.paint(cell, v.wrap(cell), 0, 0)
	return frame{rows, len(rows) - 1, rows[len(rows)-1].width}
}

// frame shows as much of a draft as fits round its cursor, and what goes under it.
func (v *view) frame(d *draft) frame {
	t := d.text()
	cell, cursor := t.String(), len(t.before)
	pieces, footer := v.wrap(cell), v.footer(d)
	at := len(pieces) - 1
	for pieces[at].start > cursor {
		at--
	}
	room := min(len(pieces), max(v.height-len(footer), 1))
	scrolls := room < len(pieces) && room > 1
	if scrolls {
		room--
	}
	v.top = min(max(v.top, at-room+1), at, len(pieces)-room)
	shown := pieces[v.top : v.top+room]
	if scrolls {
		place := fmt.Sprintf("lines %d-%d of %d", shown[0].line, shown[room-1].line, pieces[len(pieces)-1].line)
		footer = slices.Insert(footer, 0, remark(v.style, place))
	}
	match := 0
	if d.search != nil {
		match = d.search.length
	}
	return frame{
		rows:      append(v.paint(cell, shown, cursor, cursor+match), footer...),
		cursorRow: at - v.top,
		column:    len(v.margin(pieces[at])) + columnAtCursor(text{before: cell[pieces[at].start:cursor]}),
	}
}

// paint returns the rows of some pieces in their syntax colours, with the bytes from markStart to markEnd marked.
func (v *view) paint(cell string, pieces []piece, markStart, markEnd int) []row {
	var tokens []display.Token
	if v.style.Color {
		tokens = display.Tokens(cell[:pieces[len(pieces)-1].end])
	}
	rows := make([]row, len(pieces))
	for i, p := range pieces {
		margin := v.margin(p)
		b := brush{style: v.style}
		b.done.WriteString(v.style.Prompt(margin))
		rows[i].width = len(margin)
		for g := range glyphs(cell[p.start:p.end]) {
			offset, kind := p.start+g.offset, display.Ordinary
			for len(tokens) > 0 && tokens[0].End <= offset {
				tokens = tokens[1:]
			}
			if len(tokens) > 0 && tokens[0].Start <= offset {
				kind = tokens[0].Kind
			}
			b.add(g.look, kind, markStart <= offset && offset < markEnd)
			rows[i].width += g.width
		}
		b.flush()
		rows[i].text = b.done.String()
	}
	return rows
}

// brush colours neighbouring characters of one kind together.
type brush struct {
	style     display.Style
	done, run strings.Builder
	kind      display.TokenKind
	marked    bool
}

func (b *brush) add(look string, kind display.TokenKind, marked bool) {
	if kind != b.kind || marked != b.marked {
		b.flush()
		b.kind, b.marked = kind, marked
	}
	b.run.WriteString(look)
}

func (b *brush) flush() {
	if b.marked {
		b.done.WriteString(b.style.Marked(b.run.String()))
	} else {
		b.done.WriteString(b.style.Token(b.run.String(), b.kind))
	}
	b.run.Reset()
}

// footer returns what goes under the cell, on at most half of the screen.
func (v *view) footer(d *draft) []row {
	var rows []row
	room := v.height / 2
	switch {
	case d.search != nil:
		rows = []row{clipped(d.search.String(), v.style.Width-1)}
	case d.menu != nil:
		rows = d.menu.rows(v.style, room)
	case d.note != "":
		note := display.Style{Width: v.style.Width - 1}.Wrap(strings.TrimRight(d.note, "\n"))
		for _, p := range wrap(note, max(v.style.Width-1, 1)) {
			rows = append(rows, clipped(note[p.start:p.end], v.style.Width-1))
		}
		if len(rows) > room && room > 1 {
			rows[room-1] = remark(v.style, fmt.Sprintf("… %d more lines; ?name shows all", len(rows)-room+1))
		}
	}
	return rows[:min(len(rows), room)]
}

func remark(style display.Style, words string) row {
	r := clipped(words, style.Width-1)
	return row{style.Faint(r.text), r.width}
}
