// Package run executes lowered functions. yaegi runs each body, in an interpreter of its own that is
// collected with the function. What lies between bodies is done here: calls, deferred calls, panics,
// goroutines, blocking and stopping.
//
// A panic travels as a *Panic, which carries the user's line. Stopping travels as a panic too, which
// interpreted code cannot recover.
package run
