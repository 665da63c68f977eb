// Package syntax turns what the user typed into syntax trees. It says when a cell is complete, cuts a
// script into cells, and cuts a cell into runs of declarations and of statements, since no Go file
// can hold both. Positions in the trees are the user's own.
package syntax
