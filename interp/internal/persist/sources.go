package persist

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/outline"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// TypeSources remembers how a session's types were declared. A function needs no such record, since its code leads
// back to its text. The zero value is empty.
type TypeSources struct {
	byPlace map[token.Pos]string // a generic type that gains a method is declared anew, from its old text
	byName  map[*types.TypeName]typeSource
}

type typeSource struct {
	code string         // after the keyword
	uses []types.Object // at the top level
	end  token.Pos      // of the declarations that it was checked with; a method after that came in a later cell
}

// Note records the types of a cell that has succeeded.
func (t *TypeSources) Note(files *token.FileSet, cell *check.Cell) {
	for _, unit := range cell.Units {
		var specs []*ast.TypeSpec
		var end token.Pos
		for _, declaration := range unit.Files[0].Decls[1:] { // the first is the checker's own imports
			end = max(end, declaration.End())
			if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.TYPE {
				for _, spec := range group.Specs {
					specs = append(specs, spec.(*ast.TypeSpec))
				}
			}
		}
		for _, spec := range specs {
			t.note(files, unit, spec, end)
		}
	}
}

func (t *TypeSources) note(files *token.FileSet, unit *check.Unit, spec *ast.TypeSpec, end token.Pos) {
	if t.byName == nil {
		t.byPlace, t.byName = map[token.Pos]string{}, map[*types.TypeName]typeSource{}
	}
	if t.byPlace[spec.Pos()] == "" {
		_, text := unit.AsWritten(spec)
		t.byPlace[spec.Pos()] = textOf(files, text, spec)
	}
	t.byName[unit.Info.Defs[spec.Name].(*types.TypeName)] = typeSource{t.byPlace[spec.Pos()], outerObjects(spec, unit.Info), end}
}

// textOf returns a node as the user wrote it, or "" if a line directive of theirs hides its place.
func textOf(files *token.FileSet, text syntax.Cell, node ast.Node) string {
	lines := outline.LinesOf(text.Text)
	offset := func(pos token.Pos) int {
		at := files.Position(pos)
		return lines.Offset(at.Line-text.Line+1, at.Column)
	}
	first, last := offset(node.Pos()), offset(node.End()-1)
	if first < 0 || last < first {
		return ""
	}
	return text.Text[first : last+1]
}

// outerObjects returns the imports and the user's own objects that a node uses, but does not declare. Fields are none.
func outerObjects(node ast.Node, info *types.Info) (objects []types.Object) {
	seen := map[types.Object]bool{nil: true}
	for inner := range ast.Preorder(node) {
		name, _ := inner.(*ast.Ident)
		object := info.Uses[name]
		if seen[object] || !isUsers(object) || name.Name == syntax.Sugar {
			continue
		}
		seen[object] = true
		_, imported := object.(*types.PkgName)
		variable, _ := object.(*types.Var)
		inside := node.Pos() <= object.Pos() && object.Pos() < node.End() && !isGlobal(object)
		if imported || !inside && object.Pos().IsValid() && (variable == nil || !variable.IsField()) {
			objects = append(objects, object)
		}
	}
	return objects
}

func isUsers(object types.Object) bool  { return object.Pkg() != nil && object.Pkg().Path() == "main" }
func isGlobal(object types.Object) bool { return object.Parent() == object.Pkg().Scope() }
