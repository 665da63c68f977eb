package emulator

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xrepl-go/xrepl/internal/display"
)

// Cursor stands before the character that the cursor is on.
const Cursor = "‸"

var (
	code           = regexp.MustCompile(`^\x1b\[([?0-9;]*)([@-~])`)
	unfinishedCode = regexp.MustCompile(`^\x1b(\[[?0-9;]*)?$`)
)

// line has a string for each column; that of a wide character's second column is empty.
type line struct {
	cells []string
	wraps bool // into the next
}

// Screen is a terminal with its scrollback.
type Screen struct {
	BracketsPastes bool

	width, height int
	lines         []line
	top           int // the first line that has not scrolled away
	y, x          int // y counts the scrollback too
	unread        []byte
}

// New returns an empty screen.
func New(width, height int) *Screen {
	return &Screen{width: width, height: height, lines: make([]line, 1)}
}

// Write takes text and escape codes, which may be cut anywhere between two calls.
func (s *Screen) Write(p []byte) (int, error) {
	for s.unread = append(s.unread, p...); utf8.FullRune(s.unread); {
		r, n := utf8.DecodeRune(s.unread)
		if r != '\x1b' {
			s.put(r)
		} else if parts := code.FindSubmatch(s.unread); parts != nil {
			n = len(parts[0])
			s.obey(string(parts[1]), parts[2][0])
		} else if unfinishedCode.Match(s.unread) {
			break
		} else {
			s.put(r)
		}
		s.unread = s.unread[n:]
	}
	return len(p), nil
}

func (s *Screen) obey(argument string, command byte) {
	count, _ := strconv.Atoi(argument)
	switch whole := argument + string(command); {
	case command == 'm':
	case command == 'A':
		s.y = max(s.y-max(count, 1), s.top)
	case command == 'C':
		s.x = min(s.x+max(count, 1), s.width-1)
	case whole == "H":
		s.y, s.x = s.top, 0
	case whole == "2K":
		s.lines[s.y] = line{}
	case whole == "2J":
		clear(s.lines[s.top:])
	case whole == "J":
		clear(s.lines[s.y+1:])
		fallthrough
	case whole == "K":
		cells := s.lines[s.y].cells
		s.lines[s.y] = line{cells: cells[:min(s.x, len(cells))]}
	case whole == "?2004h" || whole == "?2004l":
		s.BracketsPastes = command == 'h'
	default:
		s.put(utf8.RuneError)
	}
}

func (s *Screen) put(r rune) {
	switch width := display.Columns(string(r)); {
	case r == '\r':
		s.x = 0
	case r == '\n':
		s.feed()
	case r == '\t':
		s.x = min(s.x/8*8+8, s.width-1)
	case unicode.IsControl(r):
		s.put(utf8.RuneError)
	case width == 0:
		s.lines[s.y].cells[s.x-1] += string(r)
	default:
		if s.x+width > s.width {
			s.lines[s.y].wraps, s.x = true, 0
			s.feed()
		}
		cells := padded(s.lines[s.y].cells, s.x+width)
		clear(cells[s.x : s.x+width])
		cells[s.x] = string(r)
		s.lines[s.y].cells, s.x = cells, s.x+width
	}
}

func padded(cells []string, length int) []string {
	return append(cells, slices.Repeat([]string{" "}, max(length-len(cells), 0))...)
}

func (s *Screen) feed() {
	if s.y++; s.y == len(s.lines) {
		s.lines = append(s.lines, line{})
	}
	s.top = max(s.top, s.y-s.height+1)
}

// Resize changes the size, and keeps the cursor on its character.
func (s *Screen) Resize(width, height int) {
	next := New(width, height)
	next.BracketsPastes, next.unread = s.BracketsPastes, s.unread
	var x, y int
	for i, l := range s.lines {
		for column := 0; column <= len(l.cells); column++ {
			if i == s.y && column <= s.x {
				x, y = next.x, next.y
			}
			if column < len(l.cells) {
				for _, r := range l.cells[column] {
					next.put(r)
				}
			}
		}
		if !l.wraps && i < len(s.lines)-1 {
			next.x = 0
			next.feed()
		}
	}
	next.x, next.y = x, y
	*s = *next
}

// String returns the scrollback and the screen, with the Cursor, and without the space at the ends of lines.
func (s *Screen) String() string {
	var out strings.Builder
	for i, l := range s.lines {
		cells := l.cells
		if i == s.y {
			cells = slices.Insert(padded(slices.Clone(cells), s.x), s.x, Cursor)
		}
		out.WriteString(strings.TrimRight(strings.Join(cells, ""), " ") + "\n")
	}
	return strings.TrimRight(out.String(), "\n")
}
