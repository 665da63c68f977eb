package gpu

import (
	"cmp"
	"slices"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/remote"
	"github.com/xrepl-go/xrepl/internal/transport"
)

// dockSlots is how many chunks can be on their way in each direction.
const dockSlots = 4

// dock moves a device's messages through two rings of pinned slots, so that the GPU copies one chunk while MPI moves others.
type dock struct {
	d       *gpuDevice
	out, in [dockSlots]dockSlot
}

type dockSlot struct {
	memory  []byte
	copied  driver.Event   // follows the stream's last use of the memory
	request remote.Request // MPI's use of it, or nil
}

// chunk is a part of a message.
type chunk struct {
	peer    int
	address driver.Address
	bytes   int64
}

func (k *dock) open(d *gpuDevice) error {
	k.d = d
	memory, err := keep(d.ctx, func() ([]byte, error) { return d.driver.AllocPinned(2 * dockSlots * transport.ChunkBytes) }, d.driver.FreePinned)
	for i := 0; i < dockSlots && err == nil; i++ {
		k.out[i].memory, k.in[i].memory = memory[i*transport.ChunkBytes:], memory[(dockSlots+i)*transport.ChunkBytes:]
	}
	return err
}

// move takes each direction's messages in turn. All devices order them by how far round the receiver lies from the sender:
// so the first that is not done is next at both its ends, and no device has all others waiting for it.
func (k *dock) move(peers *remote.Peers, out, in []device.Message) error {
	own, count := peers.First(peers.Rank())+k.d.info.ID, peers.First(peers.Size())
	received := make(chan error, 1)
	go func() {
		received <- k.d.ctx.enter(func() error {
			return k.receive(peers, chunksOf(in, func(peer int) int { return (own - peer + count) % count }))
		})
	}()
	if err := k.send(peers, chunksOf(out, func(peer int) int { return (peer - own + count) % count })); err != nil {
		return err
	}
	return <-received
}

func chunksOf(messages []device.Message, distance func(peer int) int) (chunks []chunk) {
	slices.SortStableFunc(messages, func(a, b device.Message) int { return cmp.Compare(distance(a.Peer), distance(b.Peer)) })
	for _, m := range messages {
		for at := int64(0); at < m.Span.Bytes; at += transport.ChunkBytes {
			chunks = append(chunks, chunk{m.Peer, driver.Address(m.Span.Buffer) + driver.Address(m.Span.Offset+at), min(transport.ChunkBytes, m.Span.Bytes-at)})
		}
	}
	return chunks
}

func (k *dock) send(peers *remote.Peers, chunks []chunk) (err error) {
	d := k.d
	for i := 0; i <= len(chunks) && err == nil; i++ {
		if s := &k.out[i%dockSlots]; i < len(chunks) {
			if err = s.await(); err == nil {
				err = cmp.Or(d.driver.Download(s.memory[:chunks[i].bytes], chunks[i].address, d.stream), d.ctx.record(&s.copied, d.stream))
			}
		}
		if i > 0 && err == nil {
			s, c := &k.out[(i-1)%dockSlots], chunks[i-1]
			if err = d.driver.FinishEvent(s.copied); err == nil {
				s.request = peers.Post(d.info.ID, c.peer, true, s.memory[:c.bytes])
			}
		}
	}
	for i := 0; i < dockSlots && err == nil; i++ {
		err = k.out[i].await()
	}
	return err
}

func (k *dock) receive(peers *remote.Peers, chunks []chunk) (err error) {
	const ahead = dockSlots - 2 // which leaves an upload the time of a chunk, before its slot is needed
	d := k.d
	for i := 0; i < len(chunks)+ahead && err == nil; i++ {
		if s := &k.in[i%dockSlots]; i < len(chunks) {
			if s.copied != 0 {
				err = d.driver.FinishEvent(s.copied)
			}
			s.request = peers.Post(d.info.ID, chunks[i].peer, false, s.memory[:chunks[i].bytes])
		}
		if i >= ahead && err == nil {
			s, c := &k.in[(i-ahead)%dockSlots], chunks[i-ahead]
			if err = s.await(); err == nil {
				err = cmp.Or(d.driver.Upload(c.address, s.memory[:c.bytes], d.stream), d.ctx.record(&s.copied, d.stream))
			}
		}
	}
	return err
}

func (s *dockSlot) await() (err error) {
	if s.request != nil {
		err, s.request = s.request.Wait(), nil
	}
	return err
}
