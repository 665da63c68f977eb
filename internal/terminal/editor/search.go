package editor

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chzyer/readline"
)

// search looks through earlier cells while its query is typed. The draft shows the cell found, with the cursor
// at the match.
type search struct {
	origin text // what giving up returns to
	query  string
	index  int // of the cell found; at first, one past the newest
	length int // of the match
	failed bool
}

// searchTakes reports whether a key belongs to the search. Any other ends it, and then has its usual meaning.
func (d *draft) searchTakes(key rune, pasted string) bool {
	s := d.search
	switch {
	case key == readline.CharBckSearch:
		d.find(s.index-1, older, d.text().String())
	case key == readline.CharFwdSearch:
		d.find(s.index+1, newer, d.text().String())
	case key == readline.CharBackspace || key == readline.CharCtrlH:
		s.query = s.query[:characterLeft(text{before: s.query})]
		d.find(len(d.recall.cells), older, "")
	case key == keyPaste || isCharacter(key):
		if key != keyPaste {
			pasted = string(key)
		}
		s.query += pasted
		d.find(s.index, older, "")
	case key == readline.CharBell || key == readline.CharInterrupt:
		d.search = nil
		d.set(s.origin)
	default:
		d.search = nil
		if s.index < len(d.recall.cells) {
			d.recall.jump(s.origin, s.index)
		}
		return key == keyEnter || key == keyBareEnter || key == keyEscape
	}
	return true
}

// find shows the first cell from an index on that holds the query, and is not the one to skip.
// A query without capitals matches either case.
func (d *draft) find(from, direction int, skip string) {
	s, cells := d.search, d.recall.cells
	if direction == older {
		from = min(from, len(cells)-1)
	}
	anyCase := s.query == lower(s.query)
	for i := from; 0 <= i && i < len(cells); i += direction {
		searched := cells[i]
		if anyCase {
			searched = lower(searched)
		}
		if at := strings.Index(searched, s.query); at >= 0 && cells[i] != skip {
			s.index, s.length, s.failed = i, len(s.query), false
			d.set(text{before: cells[i]}.at(at))
			return
		}
	}
	s.failed = true
}

// lower changes case only where that moves no offset.
func lower(s string) string {
	return strings.Map(func(r rune) rune {
		if small := unicode.ToLower(r); utf8.RuneLen(small) == utf8.RuneLen(r) {
			return small
		}
		return r
	}, s)
}

func (s *search) String() string {
	if s.failed {
		return "search (no more matches): " + s.query
	}
	return "search: " + s.query
}
