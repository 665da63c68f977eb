// Package call is what the public packages share at their border with the engine: it turns the Go values
// that users pass into shapes, numbers and operands.
package call
