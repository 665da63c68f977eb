package remotetest

import (
	"errors"
	"fmt"
	"sync"

	"github.com/xrepl-go/xrepl/internal/remote"
)

// Network joins ranks in one process. It keeps no copies: as with MPI's long messages, a send is done only when it is received.
type Network struct {
	size    int
	mu      sync.Mutex
	early   map[address][]*request // all sends or all receives
	longest int
	ended   bool
}

type address struct{ from, to, tag int }

type request struct {
	sends bool
	data  []byte
	done  chan error
}

func (r *request) Wait() error { return <-r.done }

var errEnded = errors.New("the network has ended")

// NewNetwork returns a network of that many ranks.
func NewNetwork(size int) *Network { return &Network{size: size, early: map[address][]*request{}} }

// At returns a rank's end.
func (n *Network) At(rank int) remote.Network { return end{n, rank} }

// Longest returns the bytes of the longest message so far.
func (n *Network) Longest() int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.longest
}

// End fails the open requests, and all later ones.
func (n *Network) End() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, requests := range n.early {
		for _, r := range requests {
			r.done <- errEnded
		}
	}
	n.early, n.ended = nil, true
}

func (n *Network) begin(a address, sends bool, data []byte) remote.Request {
	r := &request{sends, data, make(chan error, 1)}
	n.mu.Lock()
	defer n.mu.Unlock()
	switch early := n.early[a]; {
	case n.ended:
		r.done <- errEnded
	case len(early) == 0 || early[0].sends == sends:
		n.early[a] = append(early, r)
	default:
		send, receive := early[0], r
		if n.early[a], early[0] = early[1:], nil; sends {
			send, receive = receive, send
		}
		var err error
		if copy(receive.data, send.data) < len(send.data) {
			err = fmt.Errorf("a message of %d bytes was received into %d", len(send.data), len(receive.data))
		}
		n.longest = max(n.longest, len(send.data))
		send.done <- nil
		receive.done <- err
	}
	return r
}

type end struct {
	*Network
	rank int
}

func (e end) Rank() int { return e.rank }
func (e end) Size() int { return e.size }

func (e end) Send(to, tag int, data []byte) remote.Request {
	return e.begin(address{e.rank, to, tag}, true, data)
}

func (e end) Receive(from, tag int, data []byte) remote.Request {
	return e.begin(address{from, e.rank, tag}, false, data)
}
