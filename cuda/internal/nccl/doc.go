// Package nccl is the part of NCCL that xrepl uses, loaded at run time.
//
// Every communicator is non-blocking, since only those can be aborted safely: a call begins its work, and [Settle]
// says when that is on its stream. Calls need a locked thread, on which the GPU's primary context is current.
package nccl
