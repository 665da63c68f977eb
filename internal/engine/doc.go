// Package engine holds arrays: their storage, their views, and the expressions that are not yet computed.
//
// An [Array] is a view of a storage, which is in one of three conditions:
//   - pending: it has an [Expr], whose leaves read other storages as they were when it was recorded;
//   - partial: it has one contribution to a reduction for each block;
//   - computed: it has a coherence directory of buffers.
//
// All work happens inside [Do], under one lock, so each operation is atomic and the devices' queues get
// their commands in one global order. An operation acts in steps. A [Step] leases and compiles all that
// it needs before it queues anything; if a device is full, the step is undone, room is made, and it is
// built again.
//
// Queued work may fail later. Between operations the engine then recovers the devices, and takes out of the
// directories what that work should have written. Elements that are valid nowhere are lost: reads refuse them
// until they are written again.
//
// An operation plans in scratch memory that the lock guards, and takes a quick answer for each input
// that lies whole in one buffer of the device that needs it. So its time follows its blocks, and it
// allocates little but what its result keeps.
//
// A write never computes the pending arrays that read what it overwrites. It hands them the old
// elements instead: a small write copies them aside, and a large one leaves them the old buffer.
// So states and traffic do not depend on which temporaries the garbage collector has found yet.
//
// A [Rehearsal] runs operations on dry stand-ins for the devices, and then takes back all that they changed.
// For that, whatever changes a storage or a leaf of its expression calls their method touch first.
//
// # The files
//
// To follow a.Add(b).Eval(), read engine.go, elementwise.go, pending.go, evaluate.go, step.go and job.go, in that order.
//
//	Operations   engine (the lock, Do), step, scratch, open (choosing the devices), devices (asking them)
//	Arrays       array (views), storage, form, blocks, scope and footprint (where a view may be written)
//	Expressions  expr, elementwise, convert (numbers), pending (recording), evaluate, fuse (what joins a kernel), embed
//	Kernels      lower (to the kernel IR), job (to launches), fetch (their inputs), place (elements in a buffer)
//	Routines     routine, gather, mark: what package algo needs to call a device's own algorithms
//	Reductions   reduce, partial, fold (combining contributions), mode
//	Writes       write (of an expression), modify (by an algorithm), writer (the buffers of both),
//	             readers (the pending arrays that a write concerns), saved (their old elements)
//	Copies       copies (in a step), residence (Fetch, Acquire, Evict), deliver, reshard
//	Go, files    upload (from a slice), receive (from a reader), stream (to Go), sharedfile (by the ranks of an MPI job)
//	Memory       memory (making room), full (the error), registry, trace and transient (knowing what is dead)
//	Failures     recover, loss
//	Looking on   snapshot (tables), excerpt (printing), meter, story (for pictures), topology
//	Rehearsals   rehearsal, undo, dry, family (which goroutines take part), draws (their random stream)
package engine
