package syntax

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// Lines follows a cell as its lines arrive, and looks at each only once. The zero value has seen none.
type Lines struct {
	open    []token.Token // the brackets that are not closed yet
	braces  int           // how many of them are braces
	within  string        // the start of the raw string or the comment that the last line left open
	last    token.Token
	tokens  int
	ended   bool // by a command, or by a bracket that closes nothing or another kind
	damaged bool // a line has ended inside a quoted string or rune
}

// codeMagic matches the magics whose code may go on over several lines.
var codeMagic = regexp.MustCompile(`^%((plot|trace)\s+-o\s+("[^"]*"|'[^']*'|\S)+|(time|timeit|explain|debug|kernel|plot|trace|steps)\b)`)

// Incomplete reports whether more lines could still make the text a valid cell.
func Incomplete(text string) (incomplete bool) {
	var lines Lines
	for line := range strings.Lines(text) {
		incomplete = lines.Add(line)
	}
	return incomplete
}

// Add takes the next line, and reports whether the cell needs more.
func (l *Lines) Add(line string) (incomplete bool) {
	if l.tokens == 0 && l.within == "" {
		line = strings.TrimLeft(line, byteOrderMark+" \t")
		if magic := codeMagic.FindString(line); magic != "" {
			line = line[len(magic):]
		} else {
			l.ended = l.ended || line != "" && strings.Contains("%!?", line[:1])
		}
	}
	if !l.ended {
		l.scan(l.within + line)
	}
	switch {
	case l.ended:
		return false
	case l.damaged:
		return l.braces > 0 // the rest of a block must not run as cells of its own
	case l.within != "", len(l.open) > 0:
		return true
	case l.last == token.COLON:
		return l.tokens == 2 // a label; any other is the head of a Python block
	}
	return l.tokens > 0 && l.last != token.SEMICOLON && l.last != token.ILLEGAL
}

func (l *Lines) scan(line string) {
	s := scan(line)
	if i := slices.IndexFunc(s.lexemes, func(x lexeme) bool { return x.is("#") }); i >= 0 {
		s = scan(line[:s.lexemes[i].offset]) // the brackets and quotes in Python's comment open nothing
	}
	if l.within = ""; s.runsOn {
		l.within = "/* "
	}
	for _, next := range s.lexemes {
		l.last, l.tokens = next.token, l.tokens+1
		switch wanted, closes := opener[next.token]; {
		case next.is("@"):
			l.last = token.MUL
		case next.unclosed() && next.text[0] == '`':
			l.within = "`"
		case next.unclosed():
			l.damaged = true
		case next.opens():
			l.open = append(l.open, next.token)
		case closes && len(l.open) > 0 && l.open[len(l.open)-1] == wanted:
			l.open = l.open[:len(l.open)-1]
		case closes:
			l.ended = true
		}
		switch next.token {
		case token.LBRACE:
			l.braces++
		case token.RBRACE:
			l.braces--
		}
	}
}
