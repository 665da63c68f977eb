// Package check type-checks scripts and cells with go/types, against the embedded packages.
//
// Each run of a cell becomes a Unit: a package of its own, named main, whose scope starts with the
// earlier names that it mentions. A name that is declared again is thus a new object, and code that
// was checked earlier keeps the old one. Statements become the body of a function, and the variables
// at its top level are hoisted: later units see them as globals.
//
// What is not Go (array notation, a last expression, Out[n], a missing import, a method of an earlier
// cell's type) is rewritten here, so that every unit is a valid Go package.
package check
