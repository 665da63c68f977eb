// Package room keeps Go's heap within the machine's memory. Past that, the runtime or the system ends the process,
// and the session's arrays with it.
//
// An allocation that may be large asks [For] first. A [Gauge], checked now and then, finds the many small ones of a runaway loop.
package room
