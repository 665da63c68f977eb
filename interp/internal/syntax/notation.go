package syntax

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// What go/parser cannot read is translated first, so that the trees hold it in these forms:
//
//	x[1:, ..., i]    x[Sugar.Items(Sugar.Span(1, Sugar.None, Sugar.None), Sugar.Dots, i)]
//	x @ y            a BinaryExpr whose operator is MatMul
//	x **= y, x @= y  x %= Sugar.Operator("**", y), x %= Sugar.Operator("@", y)
//
// Package sugar has no Items and no Operator, and Go has no MatMul, so none of these passes the type
// checker until it has been rewritten. x ** y needs no translation: it parses as x * (*y).
const (
	// Sugar is the name under which trees refer to package sugar. Its one letter is on no keyboard.
	Sugar = "ǃ"
	// MatMul stands for @.
	MatMul = token.TILDE
)

// OnlyInCells is the hint for notation in a file with a package clause.
const OnlyInCells = "array notation works only in cells and in scripts without a package clause"

// An edit replaces some bytes of a cell.
type edit struct {
	offset, length int
	text           string
	operator       string // the operator that the % in text stands for, if any
}

// translate returns some lexemes' text as Go, after a prefix, and the operators that offsets in it stand for.
func (s source) translate(prefix string, lexemes []lexeme, end int) (string, map[int]string) {
	var text strings.Builder
	operators, done := map[int]string{}, lexemes[0].offset
	text.WriteString(prefix + s.lineDirective(done))
	for _, e := range s.edits(lexemes) {
		text.WriteString(s.Text[done:e.offset])
		if e.operator != "" {
			operators[text.Len()] = e.operator
		}
		text.WriteString(e.text)
		if done = e.offset + e.length; len(e.text) != e.length {
			text.WriteString(" " + s.lineDirective(done))
		}
	}
	return text.String() + s.Text[done:end], operators
}

// lineDirective returns the comment that gives what follows it the position of an offset in the cell.
func (s source) lineDirective(offset int) string {
	at := s.position(offset)
	return fmt.Sprintf("/*line :%d:%d*/", at.Line, at.Column)
}

// edits returns, in order, what makes Go of the notation. Valid Go needs none.
func (s source) edits(lexemes []lexeme) (edits []edit) {
	var open []int
	for i, l := range lexemes {
		switch _, closes := opener[l.token]; {
		case l.is("@"):
			edits = append(edits, edit{l.offset, 1, "%", "@"})
		case l.token == token.MUL && strings.HasPrefix(s.Text[l.offset:], "**="):
			edits = append(edits, edit{l.offset, 3, "%= ", "**"})
		case l.opens():
			open = append(open, i)
		case closes && len(open) > 0:
			start := open[len(open)-1]
			if open = open[:len(open)-1]; l.token == token.RBRACK && indexes(lexemes, start, open) {
				edits = append(edits, s.indexEdits(lexemes[start:i+1])...)
			}
		}
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.offset, b.offset) })
	return edits
}

// indexes reports whether a bracket follows an operand, and declares no type parameters.
func indexes(lexemes []lexeme, bracket int, around []int) bool {
	at := func(i int) token.Token {
		if i < 0 {
			return token.ILLEGAL
		}
		return lexemes[i].token
	}
	if at(bracket) != token.LBRACK {
		return false
	}
	if before := at(bracket - 1); before != token.IDENT {
		return before == token.RPAREN || before == token.RBRACK || before == token.RBRACE || before == token.STRING
	}
	switch at(bracket - 2) {
	case token.FUNC, token.TYPE:
		return false
	case token.LPAREN, token.SEMICOLON:
		return len(around) == 0 || at(around[len(around)-1]-1) != token.TYPE
	}
	return true
}

// An item is what stands between two commas of an index.
type item struct {
	lexemes []lexeme
	colons  []int // indices into lexemes
	end     int   // the offset of the comma or the bracket after it
}

// omits reports whether a slice leaves out its start (0), its stop (1) or its step (2).
func (it item) omits(part int) bool {
	if part > len(it.colons) {
		return true
	}
	borders := slices.Concat([]int{-1}, it.colons, []int{len(it.lexemes)})
	return borders[part+1] == borders[part]+1
}

func (it item) isDots() bool { return len(it.lexemes) == 1 && it.lexemes[0].token == token.ELLIPSIS }

// itemsOf cuts up brackets and what they hold. It returns nil if that is no index of NumPy's either.
func itemsOf(brackets []lexeme) (items []item) {
	start, last := 1, len(brackets)-1
	var colons []int
	for i, l := range brackets {
		switch {
		case i < last && l.depth != brackets[0].depth+1:
		case l.token == token.COLON:
			colons = append(colons, i-start)
		case i == last && i == start:
		case i == last || l.token == token.COMMA:
			if i == start || len(colons) > 2 {
				return nil
			}
			items = append(items, item{brackets[start:i], colons, l.offset})
			start, colons = i+1, nil
		}
	}
	return items
}

// parses reports whether go/parser takes the items as they are: as an index, a slice or type arguments.
func (s source) parses(items []item, trailingComma bool) bool {
	for i, it := range items {
		switch {
		case it.isDots(), len(it.colons) == 2 && (it.omits(1) || it.omits(2)), it.colons != nil && (len(items) > 1 || trailingComma):
			return false
		case i > 0:
			if _, err := parser.ParseExpr("_[_," + s.Text[it.lexemes[0].offset:it.end] + "]"); err != nil {
				return false
			}
		}
	}
	return true
}

func (s source) indexEdits(brackets []lexeme) []edit {
	items := itemsOf(brackets)
	trailingComma := brackets[len(brackets)-2].token == token.COMMA
	if s.parses(items, trailingComma) {
		return nil
	}
	edits := []edit{{offset: brackets[0].offset, length: 1, text: "[" + Sugar + ".Items("}}
	for _, it := range items {
		if it.isDots() {
			edits = append(edits, edit{offset: it.lexemes[0].offset, length: 3, text: Sugar + ".Dots"})
		} else if it.colons != nil {
			edits = append(edits, it.spanEdits()...)
		}
	}
	return append(edits, edit{offset: brackets[len(brackets)-1].offset, text: ")"})
}

func (it item) spanEdits() []edit {
	filler := func(part int) string {
		if it.omits(part) {
			return Sugar + ".None"
		}
		return ""
	}
	edits := []edit{{offset: it.lexemes[0].offset, text: Sugar + ".Span(" + filler(0)}}
	for i, colon := range it.colons {
		edits = append(edits, edit{offset: it.lexemes[colon].offset, length: 1, text: "," + filler(i+1)})
	}
	if len(it.colons) == 1 {
		return append(edits, edit{offset: it.end, text: "," + filler(2) + ")"})
	}
	return append(edits, edit{offset: it.end, text: ")"})
}

// markOperators gives each % that stands for another operator its own form.
func markOperators(file *ast.File, operators map[int]string) {
	if len(operators) == 0 {
		return
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			if operators[int(node.OpPos-file.FileStart)] != "" {
				node.Op = MatMul
			}
		case *ast.AssignStmt:
			if operator := operators[int(node.TokPos-file.FileStart)]; operator != "" {
				value := node.Rhs[0]
				node.Rhs[0] = Call("Operator", value.Pos(), value.Pos(), value.End(), Quote(operator, value.Pos()), value)
			}
		}
	}
}

// Member returns a reference to a name in package sugar.
func Member(name string, pos token.Pos) ast.Expr {
	return &ast.SelectorExpr{X: &ast.Ident{Name: Sugar, NamePos: pos}, Sel: &ast.Ident{Name: name, NamePos: pos}}
}

// Call returns a call into package sugar that covers the code from start to end, and fails at the line of at.
func Call(name string, start, at, end token.Pos, args ...ast.Expr) *ast.CallExpr {
	return &ast.CallExpr{Fun: Member(name, start), Lparen: at, Args: args, Rparen: end - 1}
}

// Quote returns a string literal.
func Quote(text string, pos token.Pos) ast.Expr {
	return &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(text), ValuePos: pos}
}
