package remote

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/queue"
	"github.com/xrepl-go/xrepl/internal/sharedfile"
)

// grace is how long queued work may take when the controller has gone.
const grace = 2 * time.Second

// ErrBusy says that the controller has gone, and left work that does not end. The ranks cannot leave the job together.
var ErrBusy = errors.New("the controller has gone, and the devices are still at work")

// Server says how a rank serves.
type Server struct {
	Network Network
	// Link joins rank 0 to the controller. Other ranks have none.
	Link io.ReadWriter
	// Host names the rank's machine.
	Host string
	// Open returns the rank's devices, numbered from 0, for the arguments of Client.Open. They have no IDs in the job yet.
	Open func(peers *Peers, spec string, memory int64) ([]device.Device, error)
	// Carrier returns the carrier of those devices. It is called on all ranks if Open has succeeded on all.
	Carrier func(peers *Peers, devices []device.Device) (Carrier, error)
	// OpenFile stands in for os.OpenFile, unless it is nil.
	OpenFile sharedfile.Opener
}

// rank is a server at work.
type rank struct {
	Server
	peers    Peers
	commands *queue.Queue // carries out the batches; it alone uses the fields below, but for devices
	failed   chan error   // why the rank cannot go on

	replying sync.Mutex
	link     *bufio.Writer

	wire    wire
	buffers map[device.Buffer]device.Buffer // by the client's handles
	devices atomic.Pointer[[]*served]
	opened  []device.Device // and not yet served
	carrier Carrier
}

// Serve serves until the link has ended, on any rank, and then closes the devices. After an error they may still be at
// work, and other ranks waiting: the job must be aborted.
func (s Server) Serve() error {
	r := &rank{Server: s, peers: Peers{network: s.Network}, commands: queue.New("a command"), failed: make(chan error, 1)}
	r.wire, r.buffers = wire{reading: true, buffer: r.buffer}, map[device.Buffer]device.Buffer{}
	r.peers.Abandon = func(why error) { r.check(why) }
	r.devices.Store(new([]*served))
	stopped, done := make(chan struct{}), make(chan struct{})
	go func() {
		leave := r.follow
		if s.Network.Rank() == 0 {
			leave = r.lead
		}
		leave(func() {
			close(stopped)
			r.stop()
		})
		close(done)
	}()
	var late <-chan time.Time
	for {
		select {
		case <-stopped:
			stopped, late = nil, time.After(grace)
		case <-late:
			return ErrBusy
		case err := <-r.failed:
			return fmt.Errorf("rank %d: %w", s.Network.Rank(), err)
		case <-done:
			if len(r.failed) == 0 {
				return nil
			}
		}
	}
}

// check ends the service if there is an error, and reports whether there is none.
func (r *rank) check(err error) bool {
	if err != nil {
		select {
		case r.failed <- err:
		default:
		}
	}
	return err == nil
}

// lead is rank 0's part: it takes its own packets from the link, and passes on the others and their replies.
func (r *rank) lead(stop func()) {
	r.link = bufio.NewWriterSize(r.Link, linkBuffer)
	r.toController(r.peers.Size(), nil)
	var others sync.WaitGroup
	outboxes := make([]*queue.Queue, r.peers.Size()) // a rank that is slow to receive holds up no other
	forward := func(to int, packet []byte) {
		outboxes[to].Submit(func() error { r.check(r.peers.send(to, commandTag, packet)); return nil })
	}
	for other := 1; other < len(outboxes); other++ {
		outboxes[other] = queue.New("a packet")
		others.Go(func() {
			r.passReplies(other)
			r.check(outboxes[other].Close())
		})
	}
	for link := bufio.NewReaderSize(r.Link, linkBuffer); ; {
		to, packet, err := readFrame(link)
		if err != nil {
			break // however the controller has gone, the job is over
		} else if to == 0 {
			r.take(packet)
		} else {
			forward(to, packet)
		}
	}
	for other := 1; other < len(outboxes); other++ {
		forward(other, []byte{stopPacket})
	}
	stop()
	others.Wait()
}

func (r *rank) passReplies(from int) {
	for {
		packet, err := r.peers.receive(from, replyTag)
		if !r.check(err) || len(packet) == 0 {
			return
		}
		r.toController(from, packet)
	}
}

func (r *rank) toController(from int, packet []byte) {
	r.replying.Lock()
	defer r.replying.Unlock()
	writeFrame(r.link, from, packet)
	_ = r.link.Flush() // the reader finds that the link has ended
}

// follow is the part of every other rank.
func (r *rank) follow(stop func()) {
	for {
		packet, err := r.peers.receive(0, commandTag)
		if !r.check(err) {
			return
		} else if packet[0] == stopPacket {
			stop()
			r.send(nil)
			return
		}
		r.take(packet)
	}
}

// take does not block.
func (r *rank) take(packet []byte) {
	if packet[0] == batchPacket {
		r.commands.Submit(func() error {
			err := queue.Guard(func() error { r.carryOut(packet[1:]); return nil })
			r.check(err)
			return err
		})
	} else if devices := *r.devices.Load(); int(packet[1]) < len(devices) {
		devices[packet[1]].Halt(packet[2] == 1)
	}
}

func (r *rank) carryOut(batch []byte) {
	for r.wire.data = batch; len(r.wire.data) > 0; {
		var o order
		var d *served
		if carry(&r.wire, &o); o.device != noDevice {
			d = (*r.devices.Load())[o.device]
		}
		o.command.carryOut(r, d)
	}
	r.wire.data = nil
}

func (r *rank) stop() {
	for _, d := range *r.devices.Load() {
		d.Halt(true)
	}
	r.check(r.commands.Call(r.closeDevices))
}

func (r *rank) reply(answer reply) {
	w := wire{data: make([]byte, 0, 32+len(answer.data))}
	carry(&w, &answer)
	r.send(w.data)
}

func (r *rank) send(packet []byte) {
	if r.peers.Rank() == 0 {
		r.toController(0, packet)
		return
	}
	r.replying.Lock()
	defer r.replying.Unlock()
	r.check(r.peers.send(0, replyTag, packet))
}

// buffer translates a handle. One that was never allocated, as a rehearsal's are not, becomes one that no device has.
func (r *rank) buffer(handle device.Buffer) device.Buffer {
	if b, ok := r.buffers[handle]; ok {
		return b
	}
	return handle | 1<<63
}
