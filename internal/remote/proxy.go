package remote

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/queue"
)

// chunkBytes is the most that one command uploads or downloads.
var chunkBytes = 1 << 20

// A buffer on credit has at most smallBytes, and is charged at least leastCharge, since hardware rounds up.
const (
	smallBytes  = 1 << 20
	leastCharge = 512
)

// proxy is a rank's device, at the controller. The client's lock guards it.
type proxy struct {
	client *Client
	to     *outbox
	local  int
	info   device.Info
	kind   string // "gpu"

	failure   error
	closed    bool
	credit    int64
	routes    map[int]device.Route
	prepared  map[string]preparation
	uncounted int // compilations that no Prepare has reported yet
	progress
}

func (d *proxy) Info() device.Info { return d.info }

// queue adds work, once the device is near enough to have room for it.
func (d *proxy) queue(what command) { d.queueWith(what, nil) }

// queueWith calls then, unless it is nil, under the lock and right after adding the work.
func (d *proxy) queueWith(what command, then func()) {
	c := d.client
	full := func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.await(d.hasRoom) != nil {
			return false
		}
		if d.closed {
			d.failure = cmp.Or(d.failure, d.closedError())
			return false
		}
		d.spent, d.worked = d.spent+commandBytes+c.put(d.to, d.local, what), true
		if then != nil {
			then()
		}
		if d.spent >= windowBytes/4 {
			d.inquire(d.record())
		}
		return len(d.to.wire.data) >= batchBytes
	}()
	if full {
		c.flush()
	}
}

func (d *proxy) closedError() error { return fmt.Errorf("%s: %w", d.info.Name, queue.ErrClosed) }

// ask waits for the device's answer. The caller holds the lock, which is released meanwhile.
func (d *proxy) ask(question command) (reply, error) {
	if d.closed {
		return reply{}, cmp.Or(d.client.failure, d.closedError())
	}
	answers, err := d.client.ask(d.local, question, d.to)
	if err == nil && answers[0].failure != "" {
		err = errors.New(answers[0].failure)
	}
	return answers[0], err
}

func (d *proxy) Alloc(bytes int64) (device.Buffer, error) {
	c := d.client
	c.mu.Lock()
	defer c.mu.Unlock()
	c.handles++
	handle, charge := c.handles, max(bytes, leastCharge)
	if bytes > 0 && !d.closed && (d.info.Dry || bytes <= smallBytes && charge <= d.credit) {
		d.credit -= charge
		c.put(d.to, d.local, &alloc{handle, bytes, true})
		return device.Buffer(handle), c.failure
	}
	answer, err := d.ask(&alloc{handle, bytes, false})
	if d.credit = answer.number; answer.noRoom {
		return 0, fmt.Errorf("%w: rank %d has no room for %d bytes", device.ErrNoRoom, d.info.Rank, bytes)
	} else if err != nil {
		return 0, err
	}
	return device.Buffer(handle), nil
}

func (d *proxy) Free(b device.Buffer) { d.queue(&free{uint64(b)}) }

func (d *proxy) Upload(dst device.Span, src []byte) {
	eachChunk(dst, src, func(part device.Span, data []byte) { d.queue(&upload{part, data}) })
}

func (d *proxy) Download(dst []byte, src device.Span) {
	eachChunk(src, dst, func(part device.Span, data []byte) {
		d.queueWith(&download{part, len(data)}, func() { d.expect(data) })
	})
}

// eachChunk leaves whole a span and data whose lengths differ, for the device to refuse.
func eachChunk(s device.Span, data []byte, visit func(device.Span, []byte)) {
	for len(data) > chunkBytes && s.Bytes == int64(len(data)) {
		n := int64(chunkBytes)
		visit(device.Span{Buffer: s.Buffer, Offset: s.Offset, Bytes: n}, data[:n])
		s.Offset, s.Bytes, data = s.Offset+n, s.Bytes-n, data[n:]
	}
	visit(s, data)
}

func (d *proxy) RouteFrom(peer int) device.Route {
	c := d.client
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case peer < 0 || peer >= len(c.devices):
		return device.Relay
	case c.devices[peer].to != d.to:
		return device.Paired
	}
	if _, known := d.routes[peer]; !known {
		answer, _ := d.ask(&route{c.devices[peer].local}) // the next call reports the failure
		d.routes[peer] = device.Route(answer.number)
	}
	return d.routes[peer]
}

func (d *proxy) Launch(l *device.Launch)                { d.queue(&launch{l, false}) }
func (d *proxy) Fork(l *device.Launch)                  { d.queue(&launch{l, true}) }
func (d *proxy) Join()                                  { d.queue(&join{}) }
func (d *proxy) Call(r device.Routine, s device.Buffer) { d.queue(&call{r, s}) }

func (d *proxy) Halt(on bool) {
	packet := []byte{haltPacket, byte(d.local), 0}
	if on {
		packet[2] = 1
	}
	d.client.flushAnd(d.to.rank, packet)
}
