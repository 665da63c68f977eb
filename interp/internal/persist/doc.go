// Package persist turns a session's names into the program of a checkpoint, and such a program into names again.
//
// A program is pieces of Go, each with the list of what its names stand for. So a function keeps the old variable or
// type that it had, though another has taken the name since. No piece has an initialiser of the user's: a variable is
// declared with its type alone, a constant with its value, and package values fills in the rest.
//
// [Session.Capture] builds a graph with a node for each declaration that the names lead to. A node that cannot be saved takes
// those with it that need it. The others are put in an order in which each piece uses only earlier ones: types come as
// they were declared, and functions twice, first as a header whose body panics, and later as written. That is a
// redefinition like any at the prompt, and it breaks all cycles. A method that cannot be saved keeps the first form, so
// that its type and the values of that type are not lost with it.
//
// Capture checks the program as [Session.Link] will, so a checkpoint has no piece that cannot be restored.
package persist
