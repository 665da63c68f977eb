package syntax

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// MaxNesting is how deep brackets may nest.
const MaxNesting = 500

// Run is a part of a cell. It has either declarations or statements.
type Run struct {
	Declarations []ast.Decl // of functions, types, constants and imports
	Statements   []ast.Stmt // with the declarations of variables
}

// File parses a script that has a package clause.
func File(files *token.FileSet, name, text string) (*ast.File, error) {
	if scan(text).deepest > MaxNesting {
		return nil, tooDeep(name)
	}
	return parse(files, name, text)
}

func tooDeep(name string) error {
	return fmt.Errorf("%s: brackets nested more than %d deep are not supported", name, MaxNesting)
}

func parse(files *token.FileSet, name, text string) (*ast.File, error) {
	file, err := parser.ParseFile(files, name, text, parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return nil, list[0] // the others mostly follow from it
	}
	return file, err
}

// Parse cuts the cell into runs.
func (c Cell) Parse(files *token.FileSet) ([]Run, error) {
	s := scan(c.Text)
	if s.deepest > MaxNesting {
		return nil, tooDeep(c.File)
	}
	var runs []Run
	for rest := s.lexemes; len(rest) > 0; {
		declares := declarationStarts(rest)
		start, end := rest[0].offset, len(c.Text)
		for rest = afterSemicolon(rest); len(rest) > 0; rest = afterSemicolon(rest) {
			if declarationStarts(rest) != declares {
				end = rest[0].offset
				break
			}
		}
		run, err := c.parseRun(files, start, end, declares)
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}

func (c Cell) parseRun(files *token.FileSet, start, end int, declares bool) (Run, error) {
	text := c.lineDirective(start) + c.Text[start:end]
	if declares {
		file, err := parse(files, c.File, "package main;"+text)
		if err != nil {
			return Run{}, err
		}
		return Run{Declarations: file.Decls}, nil
	}
	last := len(strings.TrimRight(c.Text[:end], " \t\r\n"))
	file, err := parse(files, c.File, "package main; func _() {"+text+"\n"+c.lineDirective(last)+"}")
	if err != nil {
		return Run{}, err
	}
	body := file.Decls[0].(*ast.FuncDecl).Body
	if len(file.Decls) > 1 {
		return Run{}, fmt.Errorf("%s: unexpected }", files.Position(body.Rbrace))
	}
	empty := func(s ast.Stmt) bool { _, ok := s.(*ast.EmptyStmt); return ok }
	return Run{Statements: slices.DeleteFunc(body.List, empty)}, nil
}

// lineDirective returns the comment that gives what follows it the position of an offset in the cell.
func (c Cell) lineDirective(offset int) string {
	before := c.Text[:offset]
	return fmt.Sprintf("/*line :%d:%d*/", c.Line+strings.Count(before, "\n"), offset-strings.LastIndexByte(before, '\n'))
}

func afterSemicolon(lexemes []lexeme) []lexeme {
	for i, l := range lexemes {
		if l.token == token.SEMICOLON && l.depth == 0 {
			return lexemes[i+1:]
		}
	}
	return nil
}

func declarationStarts(lexemes []lexeme) bool {
	at := func(i int) token.Token {
		if i < len(lexemes) {
			return lexemes[i].token
		}
		return token.EOF
	}
	switch at(0) {
	case token.TYPE, token.CONST, token.IMPORT:
		return true
	case token.FUNC:
		if at(1) != token.LPAREN {
			return true
		}
		// A method has a name and parameters after its receiver, where a literal has a result or a body.
		closing := slices.IndexFunc(lexemes, func(l lexeme) bool { return l.token == token.RPAREN && l.depth == 0 })
		return at(closing+1) == token.IDENT && at(closing+2) == token.LPAREN
	}
	return false
}
