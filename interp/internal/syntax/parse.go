package syntax

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// Run is a part of a cell. It has either declarations or statements.
type Run struct {
	Declarations []ast.Decl // of functions, types, constants and imports
	Statements   []ast.Stmt // with the declarations of variables
	// Remarks are the texts of the // comments, by where the code before each ends.
	Remarks map[token.Pos]string
}

// A source is a cell or a file on its way to the parser.
type source struct {
	Cell
	scanned
	files *token.FileSet
}

// open scans a cell, and refuses one that is past a limit or has a character that Go lacks.
func (c Cell) open(files *token.FileSet) (source, error) {
	if err := c.checkSize(); err != nil {
		return source{}, err
	}
	s := source{c, scan(c.Text), files}
	if err := s.checkTokens(); err != nil {
		return source{}, err
	}
	return s, s.checkCharacters()
}

// File parses a script that has a package clause.
func File(files *token.FileSet, name, text string) (*ast.File, error) {
	s, err := Cell{text, name, 1}.open(files)
	if err != nil {
		return nil, err
	}
	file, err := s.parse(text, 0)
	if fault, ok := errors.AsType[*scanner.Error](err); ok {
		if slices.ContainsFunc(s.edits(s.lexemes), func(e edit) bool { return s.position(e.offset).Line == fault.Pos.Line }) {
			fault.Msg += "; " + OnlyInCells
		}
	}
	return file, err
}

func (s source) parse(text string, mode parser.Mode) (*ast.File, error) {
	file, err := parser.ParseFile(s.files, s.File, text, mode|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return nil, s.explain(list[0]) // the others mostly follow from it
	}
	if err != nil {
		return nil, err
	}
	return file, s.checkDepth(file)
}

// Parse cuts the cell into runs.
func (c Cell) Parse(files *token.FileSet) ([]Run, error) {
	s, err := c.open(files)
	if err != nil {
		return nil, err
	}
	var runs []Run
	for rest := s.lexemes; len(rest) > 0; {
		lexemes, declares, end := rest, declarationStarts(rest), len(c.Text)
		for rest = afterSemicolon(rest); len(rest) > 0; rest = afterSemicolon(rest) {
			if declarationStarts(rest) != declares {
				end = rest[0].offset
				break
			}
		}
		run, err := s.parseRun(lexemes[:len(lexemes)-len(rest)], end, declares)
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}

func (s source) parseRun(lexemes []lexeme, end int, declares bool) (Run, error) {
	before, after := "package main;", ""
	if !declares {
		before += "func _() {"
		after = "\n" + s.lineDirective(len(strings.TrimRight(s.Text[:end], " \t\r\n"))) + "}"
	}
	text, operators := s.translate(before, lexemes, end)
	file, err := s.parse(text+after, parser.ParseComments)
	if err != nil {
		return Run{}, err
	}
	markOperators(file, operators)
	if declares {
		return Run{Declarations: file.Decls, Remarks: remarks(file, text)}, nil
	}
	body := file.Decls[0].(*ast.FuncDecl).Body
	if len(file.Decls) > 1 {
		return Run{}, &scanner.Error{Pos: s.files.Position(body.Rbrace), Msg: "unexpected }"}
	}
	empty := func(s ast.Stmt) bool { _, ok := s.(*ast.EmptyStmt); return ok }
	return Run{Statements: slices.DeleteFunc(body.List, empty), Remarks: remarks(file, text)}, nil
}

func remarks(file *ast.File, text string) map[token.Pos]string {
	found := map[token.Pos]string{}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if remark, ok := strings.CutPrefix(comment.Text, "//"); ok {
				code := strings.TrimRight(text[:comment.Pos()-file.FileStart], " \t")
				found[file.FileStart+token.Pos(len(code))] = remark
			}
		}
	}
	return found
}

// position returns where an offset in the cell stands for the user.
func (s source) position(offset int) token.Position {
	at := s.file.PositionFor(s.file.Pos(offset), false)
	if offset > 0 && offset == len(s.Text) && s.Text[offset-1] == '\n' {
		at.Line, at.Column = at.Line+1, 1
	}
	at.Filename, at.Line = s.File, at.Line+s.Line-1
	return at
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
