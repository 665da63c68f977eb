package syntax

import (
	"go/scanner"
	"go/token"
	"math"
	"strings"
)

// A lexeme is a token other than a comment.
type lexeme struct {
	token  token.Token
	text   string
	offset int
	depth  int // of the brackets around it
}

// scanned is the tokens of a text, and whether it ends inside one.
type scanned struct {
	lexemes []lexeme
	file    *token.File // has the offsets of the lines
	runsOn  bool        // it ends inside a raw string or a comment
}

var opener = map[token.Token]token.Token{token.RPAREN: token.LPAREN, token.RBRACK: token.LBRACK, token.RBRACE: token.LBRACE}

func (l lexeme) opens() bool {
	return l.token == token.LPAREN || l.token == token.LBRACK || l.token == token.LBRACE
}

// is reports whether the lexeme is a character that Go lacks.
func (l lexeme) is(character string) bool { return l.token == token.ILLEGAL && l.text == character }

// unclosed reports whether the lexeme is a string or a rune that lacks its last quote.
func (l lexeme) unclosed() bool {
	return (l.token == token.STRING || l.token == token.CHAR) && Unclosed(l.text)
}

// Unclosed reports whether the text of a string or a rune, as the scanner gives it, lacks its last quote.
func Unclosed(literal string) bool {
	inside, closed := strings.CutSuffix(literal[1:], literal[:1])
	backslashes := len(inside) - len(strings.TrimRight(inside, `\`))
	return !closed || literal[0] != '`' && backslashes%2 == 1
}

func scan(text string) scanned { return scanUpTo(text, math.MaxInt) }

// scanUpTo stops after some lexemes.
func scanUpTo(text string, count int) scanned {
	result := scanned{file: token.NewFileSet().AddFile("", -1, len(text))}
	var s scanner.Scanner
	s.Init(result.file, []byte(text), func(_ token.Position, message string) {
		result.runsOn = result.runsOn || message == "raw string literal not terminated" || message == "comment not terminated"
	}, 0)
	var previous lexeme
	for depth := 0; ; {
		pos, tok, literal := s.Scan()
		switch {
		case tok == token.EOF, len(result.lexemes) == count:
			return result
		case tok == token.SEMICOLON && literal == "\n" && previous.is("@"):
			continue // a line goes on after an operator
		case tok == token.RPAREN, tok == token.RBRACK, tok == token.RBRACE:
			depth = max(depth-1, 0)
		}
		previous = lexeme{tok, literal, result.file.Offset(pos), depth}
		result.lexemes = append(result.lexemes, previous)
		if previous.opens() {
			depth++
		}
	}
}
