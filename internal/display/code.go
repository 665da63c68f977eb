package display

import (
	"go/scanner"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"github.com/fatih/color"
)

// TokenKind is what a piece of a cell is, as far as its colour and the indentation after it go.
type TokenKind uint8

// The kinds of token. Names and operators are Ordinary.
const (
	Ordinary TokenKind = iota
	Keyword
	Predeclared
	Number
	Quoted
	Comment
	Magic
	Opening // a bracket of any shape
	Closing
)

// Yellow is hard to read on white, and blue on black.
var tokenInks = map[TokenKind]ink{
	Keyword:     {color.FgMagenta},
	Predeclared: {color.Bold},
	Number:      {color.FgCyan},
	Quoted:      {color.FgGreen},
	Comment:     faint,
	Magic:       {color.Bold, color.FgMagenta},
}

// Token is the bytes from Start to End of a cell.
type Token struct {
	Start, End int
	Kind       TokenKind
}

var magicName = regexp.MustCompile(`^\s*(%\w*|[?!])`)

// Tokens returns the tokens of a cell that are not Ordinary, in order. The cell need not be valid or finished.
func Tokens(cell string) []Token {
	var tokens []Token
	from := 0
	if at := magicName.FindStringSubmatchIndex(cell); at != nil {
		tokens, from = append(tokens, Token{at[2], at[3], Magic}), at[3]
	}
	// The scanner leaves carriage returns out of literals, which would spoil their lengths.
	source := []byte(strings.ReplaceAll(cell[from:], "\r", " "))
	file := token.NewFileSet().AddFile("", -1, len(source))
	var s scanner.Scanner
	s.Init(file, source, nil, scanner.ScanComments)
	for previous := token.ILLEGAL; ; {
		pos, t, literal := s.Scan()
		if t == token.EOF {
			return tokens
		}
		if kind := kindOf(t, literal, previous); kind != Ordinary {
			start := from + file.Offset(pos)
			tokens = append(tokens, Token{start, start + max(len(literal), 1), kind})
		}
		previous = t
	}
}

func kindOf(t token.Token, literal string, previous token.Token) TokenKind {
	switch t {
	case token.INT, token.FLOAT, token.IMAG:
		return Number
	case token.STRING, token.CHAR:
		return Quoted
	case token.COMMENT:
		return Comment
	case token.LPAREN, token.LBRACK, token.LBRACE:
		return Opening
	case token.RPAREN, token.RBRACK, token.RBRACE:
		return Closing
	case token.IDENT:
		if previous != token.PERIOD && (literal == "None" || types.Universe.Lookup(literal) != nil) {
			return Predeclared
		}
	}
	if t.IsKeyword() {
		return Keyword
	}
	return Ordinary
}

// Token returns text in the colour of a kind of token.
func (s Style) Token(text string, kind TokenKind) string { return s.paint(text, tokenInks[kind]) }

// Marked returns text that is chosen or found.
func (s Style) Marked(text string) string { return s.paint(text, ink{color.ReverseVideo}) }

// Code returns a cell in its syntax colours.
func (s Style) Code(cell string) string {
	var out strings.Builder
	done := 0
	for _, t := range Tokens(cell) {
		out.WriteString(cell[done:t.Start] + s.Token(cell[t.Start:t.End], t.Kind))
		done = t.End
	}
	return out.String() + cell[done:]
}
