package members

import (
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// Visible reports whether a cell may name a field or a method: it is exported, or the user's own.
func Visible(member types.Object) bool {
	return member.Exported() || member.Pkg() != nil && member.Pkg().Path() == "main" && member.Name() != "_"
}

// OfPackage returns what a package exports, by name.
func OfPackage(pkg *types.Package) map[string]types.Object {
	members := map[string]types.Object{}
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			members[name] = object
		}
	}
	return members
}

// OfType returns the visible fields and methods of a value, by name. One that is addressable has its pointer's methods too.
func OfType(t types.Type, addressable bool) map[string]types.Object {
	members, seen := map[string]types.Object{}, map[*types.Struct]bool{}
	// Go's own rules say which of the members of embedded types are promoted.
	consider := func(member types.Object) {
		if found, _, _ := types.LookupFieldOrMethod(t, addressable, member.Pkg(), member.Name()); found != nil && Visible(found) {
			members[found.Name()] = found
		}
	}
	for _, method := range typeutil.IntuitiveMethodSet(t, nil) {
		consider(method.Obj())
	}
	var addFields func(t types.Type)
	addFields = func(t types.Type) {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if fields, ok := t.Underlying().(*types.Struct); ok && !seen[fields] {
			seen[fields] = true
			for field := range fields.Fields() {
				if consider(field); field.Embedded() {
					addFields(field.Type())
				}
			}
		}
	}
	addFields(t)
	return members
}
