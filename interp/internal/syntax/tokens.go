package syntax

import (
	"go/scanner"
	"go/token"
	"strings"
)

// A lexeme is a token other than a comment.
type lexeme struct {
	token  token.Token
	text   string
	offset int
	depth  int // of the brackets around it
}

// scanned is the tokens of a text, and what is left open at its end.
type scanned struct {
	lexemes    []lexeme
	open       []token.Token // brackets
	deepest    int
	runsOn     bool // it ends inside a raw string or a comment
	mismatched bool // a bracket closes nothing, or another kind
	cutShort   bool // a quoted string or rune ends with its line
}

var opener = map[token.Token]token.Token{token.RPAREN: token.LPAREN, token.RBRACK: token.LBRACK, token.RBRACE: token.LBRACE}

func scan(text string) scanned {
	var result scanned
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, []byte(text), func(_ token.Position, message string) {
		if message == "raw string literal not terminated" || message == "comment not terminated" {
			result.runsOn = true
		} else if strings.HasSuffix(message, "not terminated") {
			result.cutShort = true
		}
	}, 0)
	for {
		pos, tok, literal := s.Scan()
		if tok == token.EOF {
			return result
		}
		if wanted, closes := opener[tok]; closes {
			if n := len(result.open); n > 0 && result.open[n-1] == wanted {
				result.open = result.open[:n-1]
			} else {
				result.mismatched = true
			}
		}
		result.lexemes = append(result.lexemes, lexeme{tok, literal, file.Offset(pos), len(result.open)})
		if tok == token.LPAREN || tok == token.LBRACK || tok == token.LBRACE {
			result.open = append(result.open, tok)
			result.deepest = max(result.deepest, len(result.open))
		}
	}
}
