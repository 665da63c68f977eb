// Package run executes lowered functions. yaegi compiles each body to a chain of actions, in an
// interpreter of its own that is collected with the function (tree.go). What lies between bodies is
// done here: frames, calls, deferred calls, panics, goroutines, waiting and stopping.
//
// A panic travels as a *Panic, which carries the user's line. Stopping travels as a panic too, which
// interpreted code cannot recover.
//
// Start at [Machine.Run]. A run is one call of it. A stop (Ctrl-C, os.Exit, a goroutine's panic) ends an epoch, and with that
// every goroutine that began in it. A thread is the state of one goroutine. The host is package host, which stands
// between interpreted and compiled code.
package run
