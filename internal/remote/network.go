package remote

import "github.com/xrepl-go/xrepl/internal/device"

// Network joins the ranks. Its methods are safe for several goroutines, and do not block.
// Messages from one rank to another with one tag arrive in order. Tags are below 32768, and lengths at most 1 GiB.
// The data is the network's until the request is done. It may lie outside Go's memory.
type Network interface {
	Rank() int
	Size() int
	Send(to, tag int, data []byte) Request
	// Receive takes a message that is no longer than data.
	Receive(from, tag int, data []byte) Request
}

// Request is a send or a receive under way.
type Request interface {
	// Wait blocks until it is done, or the network has failed or ended.
	Wait() error
}

// Carrier moves messages between this rank's devices and those of other ranks.
type Carrier interface {
	// Name is what the ledger calls the route: "MPI", "NCCL".
	Name() string
	// Exchange is device.Device's for the rank's device with that local number, from 0. The peers lie on other ranks, and have
	// their IDs in the job. A message may be empty, without a buffer. It only queues work, which must call Peers.Agree
	// even after a failure.
	Exchange(local int, sends, receives []device.Message)
	// Close is called when no work is queued, before the devices close.
	Close() error
}
