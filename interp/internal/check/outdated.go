package check

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

var missingMember = regexp.MustCompile(`(?:no field or method|missing method) ([\pL\pN_]+)`)

// explainOldTypes adds the cause to the faults that come of a type having been declared again.
func (c *Cell) explainOldTypes(unit *Unit, faults []types.Error) {
	for i := range faults[:min(len(faults), maxErrors)] {
		for _, old := range c.typesNear(unit, faults[i]) {
			name := old.Obj().Name()
			current := unit.Package.Scope().Lookup(name)
			if current == nil {
				current = c.lookup(name)
			}
			if _, ok := current.(*types.TypeName); ok && current != old.Obj() {
				faults[i].Msg += c.causeOf(faults[i].Msg, old.Obj(), current)
			}
		}
	}
}

// causeOf returns what to add to a message that confuses two types of one name, or asks the old one for
// what the current one has.
func (c *Cell) causeOf(message string, old, current types.Object) string {
	name, place := old.Name(), c.checker.Files.Position
	var member types.Object
	if match := missingMember.FindStringSubmatch(message); match != nil {
		member, _, _ = types.LookupFieldOrMethod(current.Type(), true, current.Pkg(), match[1])
	}
	mentions := 0
	for word := range strings.FieldsFuncSeq(message, func(r rune) bool { return strings.ContainsRune(" .,:()[]{}*", r) }) {
		if word == name {
			mentions++
		}
	}
	switch {
	case mentions == 0, mentions == 1 && member == nil:
		return ""
	case old.Pos() != current.Pos():
		return fmt.Sprintf("; %s was declared again at %s, but earlier declarations keep the %[1]s of %[3]s; run them again",
			name, place(current.Pos()), place(old.Pos()))
	}
	// Both have one position, so withGenericReceivers has declared the type anew.
	at := ""
	if member != nil {
		at = " at " + place(member.Pos()).String()
	}
	return fmt.Sprintf("; the generic type %s was declared anew when it gained a method%s, but earlier declarations keep the old one; run them again", name, at)
}

// typesNear returns the cells' types that are written in the types of the expressions on a fault's line.
func (c *Cell) typesNear(unit *Unit, fault types.Error) (list []*types.Named) {
	at := c.checker.Files.Position(fault.Pos)
	ast.Inspect(unit.Files[0], func(node ast.Node) bool {
		if expression, ok := node.(ast.Expr); ok {
			from, to := c.checker.Files.Position(node.Pos()), c.checker.Files.Position(node.End())
			if from.Filename == at.Filename && from.Line <= at.Line && at.Line <= to.Line {
				list = appendNamed(list, unit.Info.TypeOf(expression))
			}
		}
		return true
	})
	return list
}

func appendNamed(list []*types.Named, t types.Type) []*types.Named {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil && pkg.Path() == "main" && t.Obj().Parent() == pkg.Scope() && !slices.Contains(list, t.Origin()) {
			list = append(list, t.Origin())
		}
		for argument := range t.TypeArgs().Types() {
			list = appendNamed(list, argument)
		}
	case *types.Signature:
		list = appendNamed(appendNamed(list, t.Params()), t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			list = appendNamed(list, v.Type())
		}
	case *types.Map:
		list = appendNamed(appendNamed(list, t.Key()), t.Elem())
	case interface{ Elem() types.Type }:
		list = appendNamed(list, t.Elem())
	}
	return list
}
