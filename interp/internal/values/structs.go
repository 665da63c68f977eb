package values

import (
	"math/rand"
	randv2 "math/rand/v2"
	"reflect"
	"slices"
	"sync"
)

// A structure is what each value of a struct type is asked for. Package reflect works it out anew each time, which is slow.
type structure struct {
	fields   []reflect.StructField
	compiled bool // the type is one of a compiled package, or has the private fields of one
}

var structures sync.Map // by reflect.Type

// structureOf returns no fields for a type that is no struct.
func structureOf(t reflect.Type) structure {
	if t.Kind() != reflect.Struct {
		return structure{}
	}
	if known, ok := structures.Load(t); ok {
		return known.(structure)
	}
	foreign := func(path string) bool { return path != "" && path != "main" }
	s := structure{fields: slices.Collect(t.Fields())}
	s.compiled = foreign(t.PkgPath()) || slices.ContainsFunc(s.fields, func(f reflect.StructField) bool { return foreign(f.PkgPath) })
	structures.Store(t, s)
	return s
}

// isOwnStruct reports whether all of a type's fields are the user's to see, and so to save.
func isOwnStruct(t reflect.Type) bool { return t.Kind() == reflect.Struct && !structureOf(t).compiled }

func fieldsOf(t reflect.Type) []reflect.StructField { return structureOf(t).fields }

// generators are the compiled types whose private fields are stored, since nothing else gives their state. Go keeps
// their streams the same for ever, and the stored sample would show a field that it has renamed.
var generators = map[reflect.Type]bool{
	reflect.TypeFor[rand.Rand](): true, reflect.TypeOf(rand.NewSource(0)).Elem(): true, reflect.TypeFor[randv2.Rand](): true,
}

// isStored reports whether a checkpoint may have a field of a type.
func isStored(t reflect.Type, field reflect.StructField) bool {
	return field.IsExported() || isOwnStruct(t) || generators[t]
}
