// Package outline finds the parts of a cell's text: its tokens, its statements and their comments.
//
// It reads tokens alone, so it takes array notation and unfinished code as it takes Go.
package outline
