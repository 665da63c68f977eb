package persist

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/checkpoint"
	"github.com/xrepl-go/xrepl/interp/internal/outline"
)

// withoutUnchanged takes the types out of a piece if the session has all of them, with the same text and the same
// meaning, and returns the session's. The names are those that the piece is to give the session. A type that stays
// lets the code and the values that are newer than the checkpoint work with the restored ones.
func (p *Program) withoutUnchanged(piece checkpoint.Piece, names []string) (checkpoint.Piece, map[string]types.Object) {
	kept := map[string]types.Object{}
	var rest []string
	for _, statement := range outline.Statements(piece.Code) {
		code, isType := strings.CutPrefix(statement.Of(piece.Code), "type ")
		if !isType {
			rest = append(rest, code)
			continue
		}
		i := slices.IndexFunc(names, func(name string) bool { return p.mayKeep[name].code == code })
		if i < 0 {
			return piece, nil
		}
		kept[names[i]] = p.checker.Names()[names[i]]
	}
	for name := range kept {
		if slices.ContainsFunc(p.mayKeep[name].uses, func(used types.Object) bool { return kept[used.Name()] != used && !p.sees(piece, used) }) {
			return piece, nil
		}
	}
	if len(kept) > 0 {
		piece.Code = strings.Join(rest, "\n")
	}
	return piece, kept
}

// sees reports whether an object's name means the same to a piece, by an import or by an earlier piece.
func (p *Program) sees(piece checkpoint.Piece, object types.Object) bool {
	if imported, ok := object.(*types.PkgName); ok {
		return piece.Imports[object.Name()] == imported.Imported().Path()
	}
	from, used := piece.Uses[object.Name()]
	if !used {
		return false
	}
	found, _ := p.lookup(from, object.Name()) // add reports a failure
	restored, _ := found.(*types.Const)
	if old, ok := object.(*types.Const); ok && restored != nil {
		return types.Identical(old.Type(), restored.Type()) && constant.Compare(old.Val(), token.EQL, restored.Val())
	}
	return found == object
}

// keepable returns the sources of the session's types that may stay in the place of a checkpoint's. A generic one is
// declared anew with each method, and one whose method was not saved would lose the session's.
func (s Session) keepable(stored *checkpoint.Program) map[string]typeSource {
	sources := map[string]typeSource{}
	for name := range stored.Names {
		if object, ok := s.Checker.Names()[name].(*types.TypeName); ok {
			if named, ok := object.Type().(*types.Named); !ok || named.TypeParams().Len() == 0 {
				sources[name] = s.Types.byName[object]
			}
		}
	}
	for _, unsaved := range stored.Unsaved {
		owner, _, _ := strings.Cut(unsaved.Name, ".")
		delete(sources, owner)
	}
	return sources
}
