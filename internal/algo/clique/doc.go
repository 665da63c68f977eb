// Package clique is one rank's end of a communicator of NCCL's, whose other ranks are any processes.
//
// A call that NCCL has, with the same meaning, is that one call of NCCL's and nothing more, so that a foreign member
// can match it. Hence the ranks cannot compare their arguments, and only a clock tells that one will never come.
// Other reductions move bytes and combine them here. Where a receiver cannot know a shape, a header goes first.
//
// A call works on arrays of its own, and waits without the engine's lock. So one that fails has changed no array of the
// user's. Once a member has begun a call that then fails, the ranks are out of step, and it stays failed.
package clique
