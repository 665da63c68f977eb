// Package syntax turns what the user typed into syntax trees. It says when a cell is complete, cuts a
// script into cells, and cuts a cell into runs of declarations and of statements, since no Go file
// can hold both. Positions in the trees are the user's own.
//
// It knows no types. Array notation that Go's grammar lacks is only given a form that parses
// (notation.go), and package notation decides what it means.
package syntax
