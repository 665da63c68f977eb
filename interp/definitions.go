package interp

import (
	"go/ast"
	"go/types"
	"maps"
	"sort"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/outline"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// A definition is what the user wrote for a name. Its texts share the cell's memory.
type definition struct {
	comment string // above the name
	code    string // of a function or a type
}

func (d definition) source() string { return d.comment + d.code }

// forgetDefinitions drops what was written for names that are bound anew.
func (s *Session) forgetDefinitions(bound map[string]types.Object) {
	for name, object := range bound {
		delete(s.definitions, name)
		if _, isType := object.(*types.TypeName); isType {
			maps.DeleteFunc(s.definitions, func(key string, _ definition) bool { return strings.HasPrefix(key, name+".") })
		}
	}
}

// noteDefinitions keeps the comments and the code of what a committed cell has declared.
func (s *Session) noteDefinitions(source syntax.Cell, cell *check.Cell) {
	objects := methodsIn(cell)
	maps.Copy(objects, cell.Names())
	statements, lines := outline.Statements(source.Text), outline.LinesOf(source.Text)
	for name, object := range objects {
		at := s.checker.Files.Position(object.Pos())
		offset := lines.Offset(at.Line-source.Line+1, at.Column)
		i := sort.Search(len(statements), func(i int) bool { return offset < statements[i].End })
		if at.Filename != source.File || offset < 0 || i == len(statements) || isOutput(name) {
			continue
		}
		d := definition{comment: outline.Above(source.Text, offset).Of(source.Text)}
		if d.comment == "" && at.Line == 1 && !s.script {
			d.comment = s.comment
		}
		switch object.(type) {
		case *types.Func, *types.TypeName:
			d.code = statements[i].Of(source.Text)
		}
		if d != (definition{}) {
			s.definitions[name] = d
		}
	}
}

// methodsIn returns the methods that a cell declares, by "Type.Method".
func methodsIn(cell *check.Cell) map[string]types.Object {
	methods := map[string]types.Object{}
	for _, unit := range cell.Units {
		for _, declaration := range unit.Files[0].Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok {
				// The checker gives a method of an earlier type that very name.
				if object := unit.Info.Defs[function.Name]; object != nil && strings.Contains(manualName(object), ".") {
					methods[manualName(object)] = object
				}
			}
		}
	}
	return methods
}

// manualName returns "Type.Method" for a method, and else the object's name.
func manualName(object types.Object) string {
	if function, ok := object.(*types.Func); ok && function.Signature().Recv() != nil {
		if owner := namedOf(function.Signature().Recv().Type()); owner != nil {
			return owner.Obj().Name() + "." + object.Name()
		}
	}
	return object.Name()
}

// namedOf returns the named type that a type is or points to, or nil.
func namedOf(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}
