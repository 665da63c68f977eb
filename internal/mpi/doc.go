// Package mpi loads Open MPI, MPICH or a library of the standard ABI at run time, and sends and receives through it.
//
// A World is safe for several goroutines: one lock orders all calls of the library, on whatever thread. Blocking calls of
// MPI spin, so messages use none. One goroutine polls instead, without rest while data flows and ever more rarely after that.
//
// Messages between two ranks with one tag are matched in the order of the calls. After any error of the library,
// every request fails with it.
package mpi
