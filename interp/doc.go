// Package interp runs Go scripts and prompt cells over arrays. A front end is a thin loop over a [Session].
//
// A cell goes one way through the packages under internal:
//
//	syntax    text to trees, with the user's positions
//	check     trees to typed packages, against the export data in symbols
//	notation  what is an error in Go, but array notation, to calls of xarray and sugar; warnings
//	lower     typed packages to functions so simple that yaegi runs them correctly
//	run       yaegi, and what lies between functions: calls, panics, goroutines, stopping
//
// Variables, functions and types live outside yaegi: mirror and rtype give each of the user's types a
// real run-time type, and host has the session's own versions of os.Exit, flag and the like. So a
// finished cell leaves behind only what can still be reached, and room stops one that would fill the machine's memory.
//
// A kernel leaves that way after check: origin leads from a func value back to its typed tree, which package gokernel translates.
//
// Nothing of a cell runs until all of it has been checked and lowered, and its names are bound only
// when all of it has run. If it fails, what effects says it may have assigned is put back.
//
// A magic is a row of the table in magic.go. Magics, completion and ?name draw on:
//
//	outline  the tokens, statements and comments of a text
//	cursor   the place at which an unfinished cell ends
//	members  what may follow a dot
//	manual   the documentation of packages
//	undo     copies of all that variables lead to, for %explain
//	persist  a session's declarations as pieces of Go, for %checkpoint and %restore
//	values   the values of its variables as bytes
package interp
