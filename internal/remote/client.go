package remote

import (
	"bufio"
	"fmt"
	"io"
	"sync"
	"time"
)

// A batch leaves when somebody waits, when it has grown to batchBytes, or batchTime after it was begun.
const (
	batchBytes = 32 << 10
	batchTime  = 200 * time.Microsecond
)

// Client is the controller's end of a job. Its methods are safe for several goroutines.
type Client struct {
	link    io.ReadWriteCloser
	writing sync.Mutex // keeps batches in their order; it is taken before mu
	writer  *bufio.Writer
	timer   *time.Timer

	mu      sync.Mutex
	replied sync.Cond
	failure error
	ranks   []*outbox
	begun   []*outbox // those that have a batch
	marked  []*proxy  // devices with events that the next batches should ask about
	traffic Traffic
	machine
}

// Traffic is what has passed over the link.
type Traffic struct {
	Sent, Received int64 // bytes of packets
	Batches        int
	// RoundTrips counts the times that the controller has waited for an answer, or for an event that it had not heard of.
	RoundTrips int
}

// outbox is the client's end of the stream to one rank.
type outbox struct {
	rank      int
	wire      wire
	spare     []byte   // the batch that is being written to the link; its memory then serves the next one
	questions []*reply // open ones, each with the place for its answer
	asked     int      // questions so far
	devices   []*proxy
}

// Connect waits for rank 0 to greet on the link, which is then the client's.
func Connect(link io.ReadWriteCloser) (*Client, error) {
	reader := bufio.NewReaderSize(link, linkBuffer)
	size, _, err := readFrame(reader)
	if err != nil {
		return nil, broken(err)
	}
	c := &Client{link: link, writer: bufio.NewWriterSize(link, linkBuffer)}
	c.replied.L, c.timer = &c.mu, time.AfterFunc(time.Hour, c.flush)
	c.timer.Stop()
	for rank := range size {
		c.ranks = append(c.ranks, &outbox{rank: rank})
	}
	go c.listen(reader)
	return c, nil
}

func broken(err error) error { return fmt.Errorf("the link to rank 0 is broken: %w", err) }

// Traffic returns the counts since Connect.
func (c *Client) Traffic() Traffic {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.traffic
}

// Fail gives every waiting and later call an error, such as that a rank has died, and closes the link. Only the first counts.
// An error of the link does the same, so a link that can tell why it broke should say so in that.
func (c *Client) Fail(err error) {
	c.mu.Lock()
	first := c.failure == nil
	if first {
		c.failure = err
	}
	c.replied.Broadcast()
	c.mu.Unlock()
	if first {
		_ = c.link.Close() // nothing more is wanted of it
	}
}

// Close sends what is queued, and closes the link, which ends the servers.
func (c *Client) Close() {
	c.flush()
	c.Fail(errEnded)
}

// put adds a command to a rank's batch, and returns its bytes. The caller holds the lock.
func (c *Client) put(to *outbox, local int, what command) int {
	if c.failure != nil {
		return 0
	}
	if len(to.wire.data) == 0 {
		if to.wire.data, c.begun = append(to.wire.data, batchPacket), append(c.begun, to); len(c.begun) == 1 {
			c.timer.Reset(batchTime)
		}
	}
	before := len(to.wire.data)
	carry(&to.wire, &order{local, what})
	return len(to.wire.data) - before
}

// flush sends all ranks' batches, since each may depend on the others.
func (c *Client) flush() { c.flushAnd(0, nil) }

// flushAnd is flush, followed by one more packet unless that is nil.
func (c *Client) flushAnd(rank int, packet []byte) {
	c.writing.Lock()
	defer c.writing.Unlock()
	for _, to := range c.takeBatches() {
		if writeFrame(c.writer, to.rank, to.spare); cap(to.spare) > 4*batchBytes {
			to.spare = nil // an upload's, which is too much to keep for each of many ranks
		}
	}
	if packet != nil {
		writeFrame(c.writer, rank, packet)
	}
	if err := c.writer.Flush(); err != nil {
		// The reader is about to fail too, and may know better why.
		time.AfterFunc(grace, func() { c.Fail(broken(err)) })
	}
}

// takeBatches moves each batch into its outbox's spare, and returns those outboxes.
func (c *Client) takeBatches() (taken []*outbox) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, d := range c.marked {
		d.inquireAhead()
	}
	taken, c.begun, c.marked = c.begun, nil, c.marked[:0]
	for _, to := range taken {
		to.spare, to.wire.data = to.wire.data, to.spare[:0]
		c.traffic.Sent += int64(len(to.spare))
	}
	c.traffic.Batches += len(taken)
	c.timer.Stop()
	return taken
}

// await waits until a condition holds, or the client has failed. The caller holds the lock, which is released meanwhile.
func (c *Client) await(holds func() bool) error {
	if c.failure == nil && !holds() {
		c.traffic.RoundTrips++
		c.mu.Unlock()
		c.flush()
		c.mu.Lock()
	}
	for c.failure == nil && !holds() {
		c.replied.Wait()
	}
	return c.failure
}

// ask puts a question to each of some ranks, and waits for the answers. The caller holds the lock, as for await.
func (c *Client) ask(local int, question command, ranks ...*outbox) ([]reply, error) {
	answers, turns := make([]reply, len(ranks)), make([]int, len(ranks))
	for i := 0; i < len(ranks) && c.failure == nil; i++ {
		to := ranks[i]
		c.put(to, local, question)
		to.questions, to.asked = append(to.questions, &answers[i]), to.asked+1
		turns[i] = to.asked
	}
	answered := 0
	return answers, c.await(func() bool {
		for answered < len(ranks) && ranks[answered].asked-len(ranks[answered].questions) >= turns[answered] {
			answered++
		}
		return answered == len(ranks)
	})
}

func (c *Client) listen(link io.Reader) {
	for {
		rank, packet, err := readFrame(link)
		if err != nil {
			c.Fail(broken(err))
			return
		}
		var answer reply
		carry(&wire{data: packet, reading: true}, &answer)
		c.mu.Lock()
		c.traffic.Received += int64(len(packet))
		switch from := c.ranks[rank]; {
		case c.failure != nil: // the callers have gone, and taken their memory back
		case answer.passed > 0:
			from.devices[answer.device].hear(&answer)
		default:
			*from.questions[0], from.questions = answer, from.questions[1:]
		}
		c.replied.Broadcast()
		c.mu.Unlock()
	}
}
