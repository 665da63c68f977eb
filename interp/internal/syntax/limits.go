package syntax

import (
	"fmt"
	"go/ast"
	"go/scanner"

	"github.com/xrepl-go/xrepl/internal/bytesize"
)

// The limits of a cell, and of a script with a package clause.
const (
	maxBytes   = 4 << 20
	maxTokens  = 500_000 // each of which takes some 4 KiB while the code is prepared
	maxNesting = 500     // of brackets
	maxDepth   = 2500    // of the tree, to which each operator, call or else of a chain adds a level
)

var tooDeep = fmt.Sprintf("code nested more than %d deep, as in a chain of that many operators, is not supported; split it into statements", maxDepth)

func (c Cell) checkSize() error {
	if len(c.Text) > maxBytes {
		return fmt.Errorf("%s:%d: %d bytes of code in one piece are not supported; the limit is %s, so load data from a file with xp.Load",
			c.File, c.Line, len(c.Text), bytesize.Format(maxBytes))
	}
	return nil
}

func (s source) checkTokens() error {
	if len(s.lexemes) > maxTokens {
		return s.errorf(s.lexemes[maxTokens].offset, "more than %d tokens of code in one piece are not supported; load data from a file with xp.Load", maxTokens)
	}
	for _, l := range s.lexemes {
		if l.opens() && l.depth >= maxNesting {
			return s.errorf(l.offset, "brackets nested more than %d deep are not supported", maxNesting)
		}
	}
	return nil
}

func (s source) checkDepth(file *ast.File) (err error) {
	depth := 0
	ast.Inspect(file, func(node ast.Node) bool {
		switch {
		case err != nil:
		case node == nil:
			depth--
		case depth == maxDepth:
			err = &scanner.Error{Pos: s.files.Position(node.Pos()), Msg: tooDeep}
		default:
			depth++
		}
		return err == nil
	})
	return err
}

func (s source) errorf(offset int, format string, args ...any) error {
	return &scanner.Error{Pos: s.position(offset), Msg: fmt.Sprintf(format, args...)}
}
