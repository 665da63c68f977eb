// Package call is what the public packages share at their border with the engine. It turns the Go values that users pass
// into shapes, numbers and operands. It also has what else takes any Go value: [AddTo], which is AtomicAdd outside
// a kernel, and [Text], which prints the value of a panic.
package call
