package remote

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
