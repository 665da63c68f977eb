package gpu

import (
	"cmp"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/queue"
)

// offer is a sender's half of a message. The receiver makes the copy, on its own stream.
type offer struct {
	address driver.Address
	bytes   int64
	ready   driver.Event // recorded after the sender's earlier work
	failure error
}

// receipt is recorded after the receiver's copies, or is zero if it has none in flight.
type receipt = driver.Event

func (d *gpuDevice) RouteFrom(peer int) device.Route {
	p, err := d.group.member(peer)
	switch {
	case err != nil:
		return device.Relay
	case d.linkFrom(p) == mapped:
		return device.Direct
	default:
		return device.Paired
	}
}

func (d *gpuDevice) linkFrom(peer *gpuDevice) link {
	switch {
	case peer.ctx == d.ctx:
		return mapped
	case d.group.Isolate && peer.info.ID > d.info.ID:
		return staged
	default:
		return d.group.links.between(d.ctx, peer.ctx)
	}
}

// Exchange goes through all its steps even after a failure, so that no peer is left waiting.
func (d *gpuDevice) Exchange(sends, receives []device.Message) {
	d.queue.Always(func(failure error) error {
		receipts, errSend := d.send(sends, failure)
		err := d.receive(receives, cmp.Or(failure, errSend))
		for _, awaited := range receipts {
			if copied := <-awaited; copied != 0 {
				err = cmp.Or(err, d.driver.Wait(d.stream, copied))
			}
		}
		return cmp.Or(errSend, err)
	})
}

func (d *gpuDevice) send(messages []device.Message, failure error) ([]<-chan receipt, error) {
	if len(messages) > 0 && failure == nil {
		failure = d.ctx.record(&d.sent, d.stream)
	}
	receipts := make([]<-chan receipt, 0, len(messages))
	for _, m := range messages {
		if _, err := d.group.member(m.Peer); err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		address, err := d.address(m.Span, m.Span.Bytes)
		failure = cmp.Or(failure, err)
		receipts = append(receipts, d.group.messages.Send(
			queue.Address{From: d.info.ID, To: m.Peer, Tag: m.Tag}, offer{address, m.Span.Bytes, d.sent, failure}))
	}
	return receipts, failure
}

// receive has an event for each peer, so that no sender waits for the copies of another.
func (d *gpuDevice) receive(messages []device.Message, failure error) error {
	for _, m := range messages {
		peer, err := d.group.member(m.Peer)
		if err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		o, reply := d.group.messages.Receive(queue.Address{From: m.Peer, To: d.info.ID, Tag: m.Tag})
		var copied receipt
		if failure = cmp.Or(failure, o.failure); failure == nil {
			in := d.inlet(peer)
			if failure = cmp.Or(d.fetch(m.Span, peer, o), d.ctx.record(&in.copied, d.stream)); failure == nil {
				copied = in.copied
			}
		}
		reply <- copied
	}
	return failure
}

func (d *gpuDevice) inlet(peer *gpuDevice) *inlet {
	if d.inlets[peer] == nil {
		d.inlets[peer] = &inlet{ctx: peer.ctx}
	}
	return d.inlets[peer]
}

// fetch queues the copy of one message.
func (d *gpuDevice) fetch(dst device.Span, peer *gpuDevice, o offer) error {
	address, err := d.address(dst, o.bytes)
	if err != nil || o.bytes == 0 {
		return err
	}
	if d.linkFrom(peer) == staged {
		return d.staging.pull(address, d.inlet(peer), o.address, int(o.bytes), o.ready)
	}
	if err := d.driver.Wait(d.stream, o.ready); err != nil {
		return err
	}
	if peer.ctx == d.ctx {
		return d.driver.Copy(address, o.address, o.bytes, d.stream)
	}
	return d.driver.CopyPeer(address, d.ctx.handle, o.address, peer.ctx.handle, o.bytes, d.stream)
}
