package cursor

import (
	"go/token"
	"strings"
)

// A level is the inside of a bracket that is still open, or the cell itself. Its positions are indices of tokens.
type level struct {
	opener    int
	block     bool // it holds statements
	heading   int  // where the text that opens the block starts
	statement int  // where the unfinished statement starts
	function  int  // a func that has no body yet, or -1
	initial   int  // the end of the simple statement in the heading of an if, for or switch, or -1
}

func controls(kind token.Token) bool {
	return kind == token.IF || kind == token.FOR || kind == token.SWITCH || kind == token.SELECT
}

func clause(kind token.Token) bool { return kind == token.CASE || kind == token.DEFAULT }

// levels returns the levels that are open at the end, outermost first.
func (c code) levels() []level {
	levels := []level{{opener: -1, block: true, function: -1, initial: -1}}
	for i, t := range c.tokens {
		top := &levels[len(levels)-1]
		first := c.kind(top.statement)
		switch {
		case opens(t.Kind):
			levels = append(levels, c.open(top, i))
		case closes(t.Kind) && len(levels) > 1:
			levels = levels[:len(levels)-1]
		case t.Kind == token.FUNC && top.function < 0 && c.kind(i-1) != token.RBRACK:
			top.function = i
		case t.Kind == token.SEMICOLON && t.End > t.Start && controls(first) && c.kind(i-1) != token.RBRACE:
			if top.initial < 0 {
				top.initial = i
			}
		case t.Kind == token.SEMICOLON, t.Kind == token.COLON && clause(first):
			top.statement, top.function, top.initial = i+1, -1, -1
		case t.Kind == token.COMMA, t.Kind == token.ASSIGN:
			top.function = -1 // it was a type
		}
	}
	return levels
}

func (c code) open(outer *level, i int) level {
	inner := level{opener: i, heading: outer.statement, statement: i + 1, function: -1, initial: -1}
	switch {
	case c.kind(i) != token.LBRACE, c.kind(i-1) == token.STRUCT, c.kind(i-1) == token.INTERFACE:
	case outer.function >= 0:
		inner.block, inner.heading, outer.function = true, outer.function, -1
	case outer.block:
		inner.block = i == outer.statement || controls(c.kind(outer.statement))
	}
	return inner
}

// context returns what must stand before and after a statement to put it in the innermost block.
func (c code) context(levels []level) (before, after string) {
	var text strings.Builder
	var inner level
	for n, l := range levels {
		if !l.block {
			continue
		}
		if inner = l; n > 0 {
			declaration := n == 1 && l.heading == levels[0].statement && c.declares(l.heading)
			if c.kind(l.heading) == token.FUNC && !declaration {
				text.WriteString("_ = ")
			}
			text.WriteString(c.between(l.heading, l.opener+1))
			after += "\n}"
		}
		text.WriteString(c.between(l.opener+1, l.statement) + "\n")
	}
	switch first := c.kind(inner.heading); {
	case inner.initial >= 0:
		text.WriteString("{" + c.between(inner.statement+1, inner.initial) + "\n")
		after += "\n}"
	case inner.opener >= 0 && (first == token.SWITCH || first == token.SELECT) && (inner.statement == inner.opener+1 || clause(c.kind(inner.statement))):
		text.WriteString("default:\n")
	}
	return text.String(), after
}

// declares reports whether a func has a name, or a receiver and a name.
func (c code) declares(function int) bool {
	next := function + 1
	if c.kind(next) != token.LPAREN {
		return true
	}
	for next < len(c.tokens) && c.kind(next) != token.RPAREN {
		next++
	}
	return c.kind(next+1) == token.IDENT && c.kind(next+2) == token.LPAREN
}
