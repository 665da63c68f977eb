package notation

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// warnOfDropped finds a statement that makes a new array and does nothing with it, as a.Shuffle() does.
func (s *survey) warnOfDropped(e ast.Expr) {
	name := s.arrayCallee(e)
	if name == "" {
		name = s.copyingCollective(e)
	}
	notation, _ := callOf(ast.Unparen(e))
	if !s.isArray(e) || name == "" && notation == "" || Writes(name) || slices.Contains(effects, name) {
		return
	}
	if owner, ok := s.receiverOf(e).(*ast.Ident); ok {
		s.report(e.Pos(), "the result of %s is dropped, and %s does not change; assign it, as in %[2]s = %[1]s", quote(e), owner.Name)
	} else {
		s.report(e.Pos(), "the result of %s is dropped, and no array changes; assign it", quote(e))
	}
}

// copyingCollective returns the name of the collective on a whole array that an expression calls, if that
// surely writes to no array, or "". An option that is not spelled out may be Into.
func (f facts) copyingCollective(e ast.Expr) string {
	call, name := f.collectiveCall(e)
	if name == "" || name == "AllToAllV" && !f.Types[call.Args[len(call.Args)-1]].IsNil() {
		return ""
	}
	for _, argument := range call.Args {
		if t := f.Types[argument].Type; t != nil && strings.HasSuffix(types.Unalias(t).String(), collectivePath+".Option") {
			if _, option := f.collectiveCall(argument); option == "" || option == "Into" {
				return ""
			}
		}
	}
	return name
}

// warnOfLostWrite looks under the views of a target for a copy that has no name.
func (s *survey) warnOfLostWrite(target ast.Expr) {
	for target != nil {
		target = ast.Unparen(target)
		notation, args := callOf(target)
		switch name := s.arrayCallee(target); {
		case name == "Reshape":
			s.report(target.Pos(), "this write is lost: unlike NumPy's, Reshape returns a copy; name the result and write to that")
			return
		case notation == "Binary", notation == "Unary", notation == "Index" && slices.ContainsFunc(args[1:], s.selects), slices.Contains(selections, name):
			s.report(target.Pos(), "this write is lost: %s is a copy, not a view", quote(target))
			return
		case notation == "Index":
			target = args[0]
		case slices.Contains(views, name):
			target = s.receiverOf(target)
		default:
			return
		}
	}
}

// selects reports whether an item of an index is a mask or an index array, and so makes a copy.
func (s *survey) selects(item ast.Expr) bool {
	slice, ok := underlying(s.valueType(item)).(*types.Slice)
	return s.isArray(item) || ok && !strings.HasSuffix(slice.Elem().String(), ".Range")
}
