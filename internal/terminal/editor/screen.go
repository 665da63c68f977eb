package editor

import (
	"fmt"
	"io"
	"strings"
)

const (
	eraseRow    = "\r\x1b[2K"
	eraseBelow  = "\r\x1b[J"
	eraseScreen = "\x1b[H\x1b[2J"
)

// screen draws frames, each over the last. It knows where the cursor is only within them.
type screen struct {
	out           io.Writer
	shown         frame // no rows: the cursor is at the start of a free row
	width, height int   // at which it was drawn
	codes         strings.Builder
}

// draw writes the rows that have changed, in one write.
func (s *screen) draw(next frame, width, height int) {
	if len(s.shown.rows) > 0 && (width != s.width || height != s.height) {
		s.shown.cursorRow = s.shown.rowsAboveCursor(width)
		s.moveTo(0)
		// From the top left corner, tmux would first save the screen in its scrollback.
		s.codes.WriteString(eraseRow + "\x1b[C\x1b[J")
		s.shown = frame{column: 1}
	}
	s.width, s.height = width, height
	if len(next.rows) < len(s.shown.rows) {
		s.moveTo(len(next.rows))
		s.codes.WriteString(eraseBelow)
		s.shown.column = 0
	}
	for i, r := range next.rows {
		s.drawRow(i, r)
	}
	if s.moveTo(next.cursorRow); s.shown.column != next.column {
		s.codes.WriteString("\r")
		if next.column > 0 {
			fmt.Fprintf(&s.codes, "\x1b[%dC", next.column)
		}
	}
	s.shown = next
	s.write("")
}

func (s *screen) drawRow(i int, r row) {
	added, grows := "", false
	if i < len(s.shown.rows) {
		old := s.shown.rows[i]
		if old == r {
			return
		}
		added, grows = strings.CutPrefix(r.text, old.text)
		grows = grows && r.width > old.width && i == s.shown.cursorRow && s.shown.column == old.width
	}
	if s.moveTo(i); grows {
		s.codes.WriteString(added)
	} else {
		s.codes.WriteString(eraseRow + r.text)
	}
	s.shown.column = r.width
}

// moveTo goes down by line ends, which scroll where the frame outgrows the screen.
func (s *screen) moveTo(row int) {
	switch by := row - s.shown.cursorRow; {
	case by < 0:
		fmt.Fprintf(&s.codes, "\x1b[%dA", -by)
	case by > 0:
		s.codes.WriteString(strings.Repeat("\r\n", by))
		s.shown.column = 0
	}
	s.shown.cursorRow = row
}

// write sends the codes so far, and then others.
func (s *screen) write(codes string) {
	fmt.Fprint(s.out, s.codes.String()+codes)
	s.codes.Reset()
}

// forget writes codes that leave the cursor on a free row, where the next frame begins.
func (s *screen) forget(codes string) {
	s.write(codes)
	s.shown = frame{}
}

// rowsAboveCursor returns how far below the frame's start the cursor is, once the terminal has wrapped the frame
// to a new width, as nearly all do.
func (f frame) rowsAboveCursor(width int) int {
	rows := max(min(f.column, f.rows[f.cursorRow].width-1), 0) / width
	for _, r := range f.rows[:f.cursorRow] {
		rows += max((r.width+width-1)/width, 1)
	}
	return rows
}
