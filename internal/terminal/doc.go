// Package terminal is xrepl's front end for a terminal or a pipe: the prompt, piped cells, scripts and the demo.
//
// Each is a thin loop over an interp.Session, and holds no logic of the language or of arrays. Results go to
// standard output; errors and warnings go to standard error. At the prompt, the terminal belongs in turn to package
// editor, to the running cell, and to a program that the cell has lent it to.
package terminal
