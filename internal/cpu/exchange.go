package cpu

import (
	"cmp"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/queue"
)

// offer is the sender's bytes, which stay as they are until the receiver replies, or why it has none.
type offer struct {
	data []byte
	err  error
}

func (d *cpuDevice) Exchange(sends, receives []device.Message) {
	d.queue.Always(func(failure error) error {
		replies := make([]<-chan struct{}, 0, len(sends))
		for _, m := range sends {
			data, err := d.memory.span(m.Span)
			_, unreachable := d.group.member(m.Peer)
			if failure = cmp.Or(failure, err, unreachable); unreachable == nil {
				address := queue.Address{From: d.info.ID, To: m.Peer, Tag: m.Tag}
				replies = append(replies, d.group.messages.Send(address, offer{data, failure}))
			}
		}
		for _, m := range receives {
			failure = d.receive(m, failure)
		}
		for _, reply := range replies {
			<-reply
		}
		return failure
	})
}

// receive answers the sender whatever happens, and returns the device's first failure.
func (d *cpuDevice) receive(m device.Message, failure error) error {
	if _, err := d.group.member(m.Peer); err != nil {
		return cmp.Or(failure, err)
	}
	offered, reply := d.group.messages.Receive(queue.Address{From: m.Peer, To: d.info.ID, Tag: m.Tag})
	defer close(reply)
	data, err := d.memory.span(m.Span)
	if failure = cmp.Or(failure, offered.err, err); failure != nil {
		return failure
	}
	return copyBytes(data, offered.data)
}
