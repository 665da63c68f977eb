package lower

import (
	"go/types"
	"slices"

	"github.com/xrepl-go/xrepl/interp/internal/mirror"
	"github.com/xrepl-go/xrepl/interp/internal/rtype"
)

// setMethods gives a run-time type the methods of its checked type.
func (k *link) setMethods(made mirror.Made) {
	if err := made.Runtime.SetMethods(k.methodSet(made.Checked), k.methodSet(types.NewPointer(made.Checked))); err != nil {
		refuse(err.Error(), "declare the type again with all its methods, or start a new session")
	}
}

func (k *link) methodSet(receiver types.Type) []rtype.Method {
	var methods []rtype.Method
	for selection := range k.ssa.MethodSets.MethodSet(receiver).Methods() {
		object := selection.Obj()
		if !object.Exported() && !mirror.Interpreted(object.Pkg()) {
			continue // promoted from a compiled type, and out of the user's reach
		}
		if k.comesLater(object.(*types.Func)) {
			continue
		}
		call, _ := k.callee(k.ssa.MethodValue(selection))
		methods = append(methods, rtype.Method{Name: object.Name(), Signature: k.types.Type(object.Type()), Body: call})
	}
	return methods
}

// comesLater reports whether a method is one that a later unit of the same cell adds. The checker has it already, and
// that unit will give it to the run-time type.
func (k *link) comesLater(method *types.Func) bool {
	concrete := method.Origin() == method && !types.IsInterface(method.Signature().Recv().Type())
	return concrete && method.Pkg().Path() == "main" && k.Slot(method) == nil
}

// remembers returns the package that may have noted that a type lacks a method, where rtype cannot
// correct it, or "".
func (l *Linker) remembers(method string) string {
	var path string
	switch method {
	case "MarshalJSON", "MarshalText", "IsZero":
		path = "encoding/json"
	case "IsBoolFlag":
		path = "flag"
	}
	if !l.called[path] {
		return ""
	}
	return path
}

// extendTypes adds the unit's methods to the earlier types that declare or embed them.
func (k *link) extendTypes() {
	if len(k.unit.Extends) == 0 {
		return
	}
	for _, made := range slices.Clone(k.types.AllMade()) {
		extended := false
		for _, method := range k.unit.Extends {
			if found, _, _ := types.LookupFieldOrMethod(made.Checked, true, method.Pkg(), method.Name()); found != method {
				continue
			}
			if named, ok := made.Checked.(*types.Named); ok && k.exposed[named] && k.remembers(method.Name()) != "" {
				k.pos = method.Pos()
				refuse("adding "+method.Name()+" to a type whose values "+k.remembers(method.Name())+" may have seen",
					"declare "+named.Obj().Name()+" again, and then its methods")
			}
			extended = true
		}
		if extended {
			k.extended = append(k.extended, made)
		}
	}
}

// Expose records that compiled code may have seen values of a type, and of the types in it.
func (l *Linker) Expose(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if mirror.Interpreted(t.Obj().Pkg()) && !l.exposed[t] && t.TypeArgs().Len() == 0 {
			l.exposed[t] = true
			l.Expose(t.Underlying())
		}
		for argument := range t.TypeArgs().Types() {
			l.Expose(argument)
		}
	case *types.Struct:
		for field := range t.Fields() {
			l.Expose(field.Type())
		}
	case *types.Map:
		l.Expose(t.Key())
		l.Expose(t.Elem())
	case interface{ Elem() types.Type }:
		l.Expose(t.Elem())
	}
}
