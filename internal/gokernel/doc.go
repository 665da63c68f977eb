// Package gokernel is the IR of the kernels that users write in Go.
//
// A [Kernel] is one flat function over scalars. Calls are inlined, structs are split into their fields, and a slice is an
// offset and a length within a [Memory]. Expressions have no effects and cannot fault: whatever Go would panic at
// is a [Check] that comes before them. So a launch whose checks are proven to hold runs without any.
//
// The threads of a launch stand in teams. Those of Map and For have one thread each. A thread ends at the end of the
// body, or at a check that fails. A barrier holds a thread until all of its team's have ended or wait at one; if any has failed,
// the team then ends. The fault of a launch is that of its lowest failing thread, and so is the same on every device.
//
// A [Kernel] is what the user wrote, and a [Launch] adds its grid, scalars and lengths. Three methods derive one kernel from
// another: [Kernel.Over] runs a Map over arrays, [Kernel.Bare] drops the source, and [Launch.Packed] runs only some of
// the teams, on buffers that hold only the elements which those teams touch.
//
// The packages under this one:
//
//	translate  Go's typed tree to the IR, or a refusal at its line
//	source     the typed tree of a compiled program's function
//	prove      which checks hold, how long loops run, and which elements some threads touch
//	cudac      the IR to CUDA C
//	replay     one thread at a time in Go memory: the reference for the devices, and the checker
//	debugger   commands over a replay
//	random     kernels for tests, as Go source
package gokernel
