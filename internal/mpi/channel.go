package mpi

import (
	"encoding/binary"
	"sync"
)

// A message's length and its start travel together, so that a short one is a single send.
const (
	lengthBytes = 8
	headBytes   = 16 << 10
)

// Channel carries messages of any length, in order, between two ranks that have both opened it.
type Channel struct {
	world     *World
	peer, tag int
	sending   sync.Mutex
	head      []byte
}

// Channel returns this end of the one to a peer. Nothing else between the two may use its tag.
func (w *World) Channel(peer, tag int) *Channel { return &Channel{world: w, peer: peer, tag: tag} }

// Send begins to send a message, which must not change afterwards. A failure shows in the next Receive.
func (c *Channel) Send(message []byte) {
	c.sending.Lock()
	defer c.sending.Unlock()
	first := min(len(message), headBytes)
	head := binary.LittleEndian.AppendUint64(make([]byte, 0, lengthBytes+first), uint64(len(message)))
	c.world.Send(c.peer, c.tag, append(head, message[:first]...))
	if first < len(message) {
		c.world.Send(c.peer, c.tag, message[first:])
	}
}

// Receive waits for the next message. It is for one goroutine at a time.
func (c *Channel) Receive() ([]byte, error) {
	if c.head == nil {
		c.head = make([]byte, lengthBytes+headBytes)
	}
	if err := c.world.Receive(c.peer, c.tag, c.head).Wait(); err != nil {
		return nil, err
	}
	message := make([]byte, binary.LittleEndian.Uint64(c.head))
	if first := copy(message, c.head[lengthBytes:]); first < len(message) {
		return message, c.world.Receive(c.peer, c.tag, message[first:]).Wait()
	}
	return message, nil
}
