// Package rtype makes the run-time types that package reflect cannot: named types, recursive types,
// interfaces, structs with embedded fields, and types with methods.
//
// With them a user's value is an ordinary Go value, so fmt, encoding/json, errors, sort and reflect
// treat it as they would in a compiled program, and nothing has to be wrapped on its way to them.
//
// This is the only package that knows how the Go runtime lays out a type, a value or a goroutine.
// Its tests compare made types with compiled ones, so a Go release that changes the layout fails
// them. The runtime keeps untraced pointers to types, so a type is never freed.
package rtype
