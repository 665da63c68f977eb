package remote

import "github.com/xrepl-go/xrepl/internal/device"

// AnyRank receives from whichever rank sends first.
const AnyRank = -1

// Network joins the ranks. It and its requests are called by one goroutine at a time, on any thread, and never block.
// Messages from one rank to another with one tag arrive in order. Tags are below 32768, and lengths at most 1 GiB.
// The data is the network's until the request is done. It may be empty, or lie outside Go's memory.
type Network interface {
	Rank() int
	Size() int
	Send(to, tag int, data []byte) (Request, error)
	// Receive takes a message that is no longer than data.
	Receive(from, tag int, data []byte) (Request, error)
}

// Request is a send or a receive under way.
type Request interface {
	// Test lets the network make progress. It is not called again after it has reported the end or an error.
	Test() (done bool, err error)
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
