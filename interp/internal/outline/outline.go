package outline

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"iter"
	"strings"
)

// Span is a part of a text, in byte offsets.
type Span struct{ Start, End int }

// Of returns the part.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

// Token is a token or a comment. A semicolon that the end of a line stands for is empty.
type Token struct {
	Span
	Kind token.Token
}

// Tokens returns the tokens of a text, comments included.
func Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) { scan(text, yield) }
}

func scan(text string, yield func(Token) bool) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, []byte(text), nil, scanner.ScanComments)
	for {
		pos, kind, literal := s.Scan()
		start := file.Offset(pos)
		if kind == token.EOF || !yield(Token{Span{start, start + length(text[start:], kind, literal)}, kind}) {
			return
		}
	}
}

// length returns the bytes of the token that rest starts with. The literal may be shorter, since the scanner drops
// carriage returns from it.
func length(rest string, kind token.Token, literal string) int {
	through := func(skip int, closer string) int {
		if i := strings.Index(rest[skip:], closer); i >= 0 {
			return skip + i + len(closer)
		}
		return len(rest)
	}
	switch {
	case kind == token.SEMICOLON && literal == "\n":
		return 0
	case kind == token.COMMENT && rest[1] == '*':
		return through(2, "*/")
	case kind == token.COMMENT:
		return len(strings.TrimSuffix(rest[:through(2, "\n")], "\n"))
	case kind == token.STRING && rest[0] == '`':
		return through(1, "`")
	case literal == "":
		literal = kind.String()
	}
	return min(len(literal), len(rest))
}

// Statements returns the statements and declarations at a text's top level, without their semicolons.
// It also cuts at those in the heading of an if, a for or a switch.
func Statements(text string) []Span {
	var spans []Span
	depth, within := 0, false
	for t := range Tokens(text) {
		switch t.Kind {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth--
		}
		switch {
		case t.Kind == token.COMMENT:
		case t.Kind == token.SEMICOLON && depth == 0:
			within = false
		case within:
			spans[len(spans)-1].End = t.End
		default:
			spans, within = append(spans, t.Span), true
		}
	}
	return spans
}

// Lines is the offset of each line of a text, and then its length.
type Lines []int

// LinesOf returns the lines of a text.
func LinesOf(text string) Lines {
	starts := Lines{0}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return starts
}

// Offset returns the offset of a line and a column, both from 1, or -1 if the text has no such place.
func (l Lines) Offset(line, column int) int {
	if line < 1 || line >= len(l) || column < 1 || l[line-1]+column > l[line] {
		return -1
	}
	return l[line-1] + column - 1
}

// Above returns the lines of comment that stand directly above the line of an offset.
func Above(text string, offset int) Span {
	end := strings.LastIndexByte(text[:offset], '\n') + 1
	start := end
	for start > 0 {
		previous := strings.LastIndexByte(text[:start-1], '\n') + 1
		line := strings.TrimSpace(text[previous:start])
		if strings.HasSuffix(line, "*/") {
			opening := max(strings.LastIndex(text[:start], "/*"), 0)
			previous = strings.LastIndexByte(text[:opening], '\n') + 1
			line = strings.TrimSpace(text[previous:start])
		}
		if !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "/*") {
			break
		}
		start = previous
	}
	return Span{start, end}
}

// Prose returns the words of the comments in a text.
func Prose(text string) string {
	group := &ast.CommentGroup{}
	for t := range Tokens(text) {
		if comment := t.Of(text); t.Kind == token.COMMENT && (comment[1] == '/' || len(comment) >= len("/**/")) {
			group.List = append(group.List, &ast.Comment{Text: comment})
		}
	}
	return strings.TrimSpace(group.Text())
}
