package gpu

import (
	"cmp"
	cancel "context"
	"errors"
	"slices"
	"time"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/cuda/internal/nccl"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/queue"
)

// leavingTime is how long NCCL may take to give up a communicator before it counts as hung.
const leavingTime = 5 * time.Second

var errAborted = errors.New("the clique was aborted")

// member is a device's place in one of NCCL's cliques. It has a stream of its own, so that a call which another process
// never matches holds up no other work, and can be aborted without harm to the device.
type member struct {
	d       *gpuDevice
	library nccl.Library
	life    cancel.Context
	abort   cancel.CancelCauseFunc
	ended   chan struct{} // closed when the latest call has; until then, the rest belongs to that

	comm       nccl.Comm
	child      *nccl.Comm // where NCCL puts the result of the latest Split, at any time until comm ends
	stream     driver.Stream
	rank, size int
	err        error
}

func (g *group) nccl() (nccl.Library, error) {
	if g.Isolate {
		return nil, errors.New("NCCL needs a GPU's primary context, which XREPL_CUDA_ISOLATE=1 does not use")
	}
	return g.NCCL()
}

func (d *gpuDevice) Clique(call device.CliqueCall) (reply device.CliqueReply, err error) {
	library, err := d.group.nccl()
	if err != nil {
		return reply, err
	}
	switch call.Verb {
	case device.NewID:
		reply.ID, err = library.NewID()
		reply.Done = true
		return reply, err
	case device.Join, device.Split:
		m := &member{d: d, library: library}
		m.life, m.abort = cancel.WithCancelCause(cancel.Background())
		m.begin(call)
		d.members.Store(call.Member, m)
		return m.await(call.Member)
	}
	m, err := d.member(call.Member)
	switch {
	case err != nil:
		return reply, err
	case call.Verb == device.Abort:
		d.members.Delete(call.Member)
		m.end(device.Abort)
		return device.CliqueReply{Done: true}, nil
	case call.Verb != device.Await:
		m.begin(call)
	}
	return m.await(call.Member)
}

func (d *gpuDevice) member(handle uint64) (*member, error) {
	if m, ok := d.members.Load(handle); ok {
		return m.(*member), nil
	}
	return nil, errors.New("the device has left the clique")
}

func (d *gpuDevice) leaveCliques() {
	for handle, m := range d.members.Range {
		d.members.Delete(handle)
		m.(*member).end(device.Leave)
	}
}

// end aborts a call in progress, or else makes a last one.
func (m *member) end(last device.Verb) {
	m.abort(errAborted)
	for range 2 {
		select {
		case <-m.ended:
		case <-time.After(leavingTime):
			m.d.ctx.stuck.Store(true)
			return
		}
		if m.comm == 0 {
			return
		}
		m.begin(device.CliqueCall{Verb: last})
	}
}

func (m *member) await(handle uint64) (device.CliqueReply, error) {
	select {
	case <-m.ended:
	case <-time.After(device.CliquePoll):
		return device.CliqueReply{}, nil
	}
	if m.comm == 0 {
		m.d.members.Delete(handle)
	}
	return device.CliqueReply{Done: true, Rank: m.rank, Size: m.size}, m.err
}

func (m *member) begin(call device.CliqueCall) {
	m.ended = make(chan struct{})
	earlier := m.d.Record()
	go func() {
		defer close(m.ended)
		m.err = m.d.ctx.enter(func() error {
			if call.Verb == device.Leave || call.Verb == device.Abort {
				return m.release(call.Verb)
			}
			err := m.d.Finish(earlier)
			if err == nil {
				err = queue.Guard(func() error { return m.carryOut(&call) })
			}
			if err != nil {
				_ = m.release(device.Abort) // the first error says more
			}
			return err
		})
	}()
}

func (m *member) release(how device.Verb) (err error) {
	if m.comm != 0 && how == device.Leave {
		err = m.library.Destroy(m.comm)
	} else if m.comm != 0 {
		err = m.library.Abort(m.comm)
	}
	if m.stream != 0 {
		err = cmp.Or(err, m.d.driver.FinishStream(m.stream), m.d.driver.DestroyStream(m.stream))
	}
	m.comm, m.stream = 0, 0
	return err
}

func (m *member) carryOut(call *device.CliqueCall) (err error) {
	switch call.Verb {
	case device.Join, device.Split:
		return m.enter(call)
	case device.Collect:
		err = m.d.collect(m.library, m.comm, call.Collective, m.stream)
	default:
		err = m.library.Group(func() error { return m.d.transfer(m.library, m.comm, call.Sends, call.Receives, m.stream) })
	}
	if err == nil {
		err = nccl.Settle(m.life, m.library, m.comm)
	}
	if err != nil {
		return err
	}
	return m.finish()
}

func (m *member) enter(call *device.CliqueCall) (err error) {
	if call.Verb == device.Join {
		err = m.library.Join(&m.comm, call.ID, call.Size, call.Rank)
	} else {
		err = m.splitOff(call)
	}
	if err == nil {
		err = nccl.Settle(m.life, m.library, m.comm)
	}
	if err == nil {
		m.rank, m.size, err = m.library.Place(m.comm)
	}
	if err == nil {
		m.stream, err = m.d.driver.NewStream()
	}
	return err
}

func (m *member) splitOff(call *device.CliqueCall) error {
	parent, err := m.d.member(call.Parent)
	if err != nil {
		return err
	}
	parent.child = new(nccl.Comm)
	if err = m.library.Split(parent.child, parent.comm, call.Color, call.Key); err == nil {
		err = nccl.Settle(m.life, m.library, parent.comm)
	}
	for ; err == nil && *parent.child == 0; err = cancel.Cause(m.life) {
		time.Sleep(time.Millisecond)
	}
	if err == nil {
		m.comm = *parent.child
	}
	return err
}

// finish waits for the stream. A kernel whose peer has gone never ends by itself: only the communicator tells of that.
func (m *member) finish() error {
	finished, stream := make(chan error, 1), m.stream
	go func() { finished <- m.d.ctx.enter(func() error { return m.d.driver.FinishStream(stream) }) }()
	for {
		select {
		case err := <-finished:
			_, failure := m.library.Settled(m.comm)
			return cmp.Or(err, failure)
		case <-time.After(device.CliquePoll):
		}
		if _, err := m.library.Settled(m.comm); err != nil || m.life.Err() != nil {
			err = cmp.Or(err, cancel.Cause(m.life))
			_, m.comm = m.library.Abort(m.comm), 0 // the first error says more
			<-finished
			return err
		}
	}
}

// collect begins a collective on spans of the device.
func (d *gpuDevice) collect(l nccl.Library, c nccl.Comm, call device.Collective, s driver.Stream) error {
	in, errIn := d.address(call.In, call.In.Bytes)
	out, errOut := d.address(call.Out, call.Out.Bytes)
	if err := cmp.Or(errIn, errOut); err != nil {
		return err
	}
	return l.Collect(c, call, in, out, s)
}

// transfer adds messages to a group. Their peers are ranks of the communicator.
func (d *gpuDevice) transfer(l nccl.Library, c nccl.Comm, sends, receives []device.Message, s driver.Stream) error {
	for i, m := range slices.Concat(sends, receives) {
		address, err := d.address(m.Span, m.Span.Bytes)
		switch {
		case err != nil || m.Span.Bytes == 0:
		case i < len(sends):
			err = l.Send(c, address, m.Span.Bytes, m.Peer, s)
		default:
			err = l.Receive(c, address, m.Span.Bytes, m.Peer, s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
