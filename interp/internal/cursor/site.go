package cursor

import (
	"go/token"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/outline"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// Kind is what can be typed at a place.
type Kind int

// The kinds of place.
const (
	Nowhere Kind = iota // in a comment or a number
	Name
	Member // after a dot
	Text   // in a string literal
	ImportPath
)

// Site is the end of a text.
type Site struct {
	Kind    Kind
	Start   int    // of the word, or the string's content, that is being typed
	Operand string // of a Member
	Literal string // the type of the composite literal in which a Name may be a key
	Callee  string // the function of the innermost open call

	before, after string
}

// Around returns a cell that has a statement in the scope of the site.
func (s Site) Around(statement string) string { return s.before + statement + s.after }

// code is a text and its tokens, without comments.
type code struct {
	text   string
	tokens []outline.Token
}

// At describes the end of a text.
func At(text string) Site {
	all := slices.DeleteFunc(slices.Collect(outline.Tokens(text)), func(t outline.Token) bool { return t.Start == len(text) })
	site := Site{Kind: Name, Start: len(text)}
	if n := len(all); n > 0 && all[n-1].End == len(text) {
		switch last, typed := all[n-1], all[n-1].Of(text); {
		case last.Kind == token.IDENT, last.Kind.IsKeyword():
			site.Start, all = last.Start, all[:n-1]
		case last.Kind == token.STRING && syntax.Unclosed(typed):
			site.Kind, site.Start, all = Text, last.Start+1, all[:n-1]
		case last.Kind.IsLiteral(), last.Kind == token.COMMENT && (typed[1] == '/' || !strings.HasSuffix(typed[2:], "*/")):
			return Site{Start: len(text)}
		}
	}
	c := code{text, slices.DeleteFunc(all, func(t outline.Token) bool { return t.Kind == token.COMMENT })}
	levels, last := c.levels(), len(c.tokens)-1
	site.before, site.after = c.context(levels)
	switch inner := levels[len(levels)-1]; {
	case site.Kind == Text && c.kind(levels[0].statement) == token.IMPORT:
		site.Kind = ImportPath
	case site.Kind == Text:
	case c.kind(last) == token.PERIOD:
		site.Kind, site.Operand = Member, c.operand(last)
	case !inner.block && c.kind(inner.opener) == token.LBRACE && (last == inner.opener || c.kind(last) == token.COMMA):
		site.Literal = c.operand(inner.opener)
	}
	for _, l := range levels {
		if c.kind(l.opener) == token.LPAREN && c.operand(l.opener) != "" {
			site.Callee = c.operand(l.opener)
		}
	}
	return site
}

func (c code) kind(i int) token.Token {
	if i < 0 || i >= len(c.tokens) {
		return token.EOF
	}
	return c.tokens[i].Kind
}

func opens(kind token.Token) bool {
	return kind == token.LPAREN || kind == token.LBRACK || kind == token.LBRACE
}

func closes(kind token.Token) bool {
	return kind == token.RPAREN || kind == token.RBRACK || kind == token.RBRACE
}

// operand returns the chain of names, calls, indices and literals that ends before a token.
func (c code) operand(end int) string {
	start, depth := end, 0
	for ; start > 0; start-- {
		kind := c.kind(start - 1)
		if closes(kind) {
			depth++
		} else if depth > 0 && opens(kind) {
			depth--
		} else if depth == 0 && !c.chains(start-1) {
			break
		}
	}
	return c.between(start, end)
}

// chains reports whether a token outside brackets can be part of an operand.
func (c code) chains(i int) bool {
	switch c.kind(i) {
	case token.PERIOD, token.MAP, token.FUNC, token.STRUCT:
		return true
	case token.MUL:
		return c.kind(i-1) == token.RBRACK // as in []*T{}
	}
	return c.kind(i).IsLiteral()
}

// between returns the text from one token up to another.
func (c code) between(start, end int) string {
	if start >= end {
		return ""
	}
	return c.text[c.tokens[start].Start:c.tokens[end-1].End]
}
