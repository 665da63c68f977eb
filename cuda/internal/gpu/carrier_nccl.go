package gpu

import (
	"cmp"
	cancel "context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/xrepl-go/xrepl/cuda/internal/nccl"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/remote"
)

const (
	connectingTime = 2 * time.Minute
	watchEvery     = 500 * time.Millisecond
)

// ncclCarrier moves messages between GPUs by NCCL, and the others as carrier does.
//
// All devices of the rank come to each step, and one thread then launches it for all. So every GPU gets NCCL's kernels in
// the controller's order, and no free, which may wait for a kernel, comes between the launches that need each other.
type ncclCarrier struct {
	*carrier
	library nccl.Library
	all     communicator   // of every seat
	open    []communicator // that one, and those of groups
	calling sync.Mutex     // keeps the watch out of NCCL during a step
	closed  chan struct{}
	next    *step // which has not got all its parts yet
}

// communicator is this rank's part of one of NCCL's.
type communicator struct {
	group device.Group
	byGPU []nccl.Comm // zero outside the group. Its kernels run on the stream of the context's first device, which has the same number
}

// step is one launch of NCCL's.
type step struct {
	parts   []*part // by device, or nil
	arrived sync.WaitGroup
	done    chan struct{}
	err     error
}

// part is what one device does in a step.
type part struct {
	sends, receives []device.Message
	collective      *device.Collective
	group           device.Group
	failure         error // before a collective, and then that of any member
}

// newNCCLCarrier joins the communicator even after a failure, so that the other ranks do not wait for this one.
func newNCCLCarrier(base *carrier, failure error) (remote.Carrier, error) {
	c := &ncclCarrier{carrier: base, closed: make(chan struct{})}
	c.library, _ = c.nccl() // LoadNCCL has succeeded
	var err error
	c.all, err = c.connect(nil, c.plan.ID, c.plan.Size, func(id int) int { return c.plan.Seats[id] })
	if err = cmp.Or(failure, err); err != nil {
		_ = c.release(c.library.Abort) // the first error says more
		return nil, err
	}
	go c.watch()
	return c, nil
}

// connect opens a communicator, in which a GPU has the seat of its first device, unless that is negative.
func (c *ncclCarrier) connect(g device.Group, id nccl.ID, size int, seat func(device int) int) (communicator, error) {
	opened := communicator{g, make([]nccl.Comm, len(c.contexts))}
	c.calling.Lock()
	c.open = append(c.open, opened)
	c.calling.Unlock()
	patience, stop := cancel.WithTimeoutCause(cancel.Background(), connectingTime, fmt.Errorf("the ranks have not found each other within %v", connectingTime))
	defer stop()
	return opened, c.issue(patience, opened, func(gpu int) error {
		if rank := seat(c.peers.First(c.peers.Rank()) + gpu); rank >= 0 {
			return c.library.Join(&opened.byGPU[gpu], id, size, rank)
		}
		return nil
	})
}

// issue makes the calls of all GPUs as one group, and waits until they are on their streams.
func (c *ncclCarrier) issue(patience cancel.Context, on communicator, calls func(gpu int) error) error {
	c.calling.Lock()
	defer c.calling.Unlock()
	for _, ctx := range c.contexts {
		ctx.launching.Lock()
		defer ctx.launching.Unlock()
	}
	return c.contexts[0].enter(func() error {
		if err := c.library.Group(func() error { return c.onEachGPU(calls) }); err != nil {
			return err
		}
		return c.onEachComm(func(comm nccl.Comm) error { return nccl.Settle(patience, c.library, comm) }, on)
	})
}

// onEachGPU leaves the first context current.
func (c *ncclCarrier) onEachGPU(f func(gpu int) error) (err error) {
	for gpu, ctx := range slices.Backward(c.contexts) {
		err = cmp.Or(err, ctx.enter(func() error { return f(gpu) }))
	}
	return err
}

func (c *ncclCarrier) onEachComm(f func(nccl.Comm) error, of ...communicator) (err error) {
	for _, one := range of {
		err = cmp.Or(err, c.onEachGPU(func(gpu int) error {
			if one.byGPU[gpu] == 0 {
				return nil
			}
			return f(one.byGPU[gpu])
		}))
	}
	return err
}

// watch ends the job when the network or a GPU has failed, which would leave other ranks' kernels waiting for ever.
func (c *ncclCarrier) watch() {
	for err := error(nil); err == nil; {
		select {
		case <-c.closed:
			return
		case <-time.After(watchEvery):
		}
		c.calling.Lock()
		err = c.fatal(c.onEachComm(func(comm nccl.Comm) error {
			_, errNetwork := c.library.Settled(comm)
			_, errGPU := c.Driver.FreeMemory() // after a fault, every call of the driver repeats it
			return cmp.Or(errGPU, errNetwork)
		}, c.open...))
		c.calling.Unlock()
	}
}

func (c *ncclCarrier) Close() error {
	close(c.closed)
	return c.release(c.library.Destroy)
}

// release ends the communicators in the order of their opening, which all ranks share: ending one may wait for its others.
func (c *ncclCarrier) release(end func(nccl.Comm) error) error {
	c.calling.Lock()
	defer c.calling.Unlock()
	open := c.open
	c.open = nil
	return c.onEachComm(end, open...)
}

func (c *ncclCarrier) Exchange(local int, sends, receives []device.Message) {
	c.join(local, func(p *part, failure error) (err error) {
		p.sends, p.receives, err = c.begin(c.devices[local], sends, receives, failure)
		return err
	})
}

// join queues a device's part in the next step, which is complete when all have one.
func (c *ncclCarrier) join(local int, prepare func(p *part, failure error) error) {
	if c.next != nil && c.next.parts[local] != nil {
		c.EndStep()
	}
	if c.next == nil {
		c.next = &step{parts: make([]*part, len(c.devices)), done: make(chan struct{})}
		c.next.arrived.Add(len(c.devices))
	}
	s, p := c.next, new(part)
	if s.parts[local] = p; !slices.Contains(s.parts, nil) {
		c.next = nil
	}
	c.devices[local].queue.Always(func(failure error) error {
		err := prepare(p, failure)
		if s.arrived.Done(); local == 0 {
			s.arrived.Wait()
			s.err = c.launch(s.parts)
			close(s.done)
		}
		<-s.done
		return cmp.Or(err, s.err, p.failure)
	})
}

func (c *ncclCarrier) EndStep() {
	for c.next != nil {
		c.join(slices.Index(c.next.parts, nil), func(*part, error) error { return nil })
	}
}

func (c *ncclCarrier) launch(parts []*part) error {
	if slices.ContainsFunc(parts, func(p *part) bool { return p.collective != nil }) {
		return c.launchCollective(parts)
	}
	return c.fatal(c.launchMessages(parts))
}

// letter is a message of a device that may share its seat.
type letter struct {
	device.Message
	d        *gpuDevice
	from, to int // devices of the job
}

func (c *ncclCarrier) launchMessages(parts []*part) error {
	var letters []letter
	var guests []*gpuDevice // that have messages, and are not the first on their GPU
	for local, p := range parts {
		d, id := c.devices[local], c.peers.First(c.peers.Rank())+local
		for _, m := range p.sends {
			letters = append(letters, letter{m, d, id, m.Peer})
		}
		for _, m := range p.receives {
			letters = append(letters, letter{m, d, m.Peer, id})
		}
		if local >= len(c.contexts) && len(p.sends)+len(p.receives) > 0 {
			guests = append(guests, d)
		}
	}
	if len(letters) == 0 {
		return nil
	}
	// NCCL matches the messages between two seats by their order.
	slices.SortStableFunc(letters, func(a, b letter) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
	if err := c.orderAll(guests, func(guest, host *gpuDevice) error { return guest.order(guest.stream, &guest.sent, host.stream) }); err != nil {
		return err
	}
	if err := c.issue(cancel.Background(), c.all, func(gpu int) error { return c.post(gpu, letters) }); err != nil {
		return err
	}
	return c.orderAll(guests, func(guest, host *gpuDevice) error { return guest.order(host.stream, &guest.sent, guest.stream) })
}

func (c *ncclCarrier) orderAll(guests []*gpuDevice, order func(guest, host *gpuDevice) error) (err error) {
	for _, guest := range guests {
		err = cmp.Or(err, guest.ctx.enter(func() error { return order(guest, c.devices[guest.info.ID%len(c.contexts)]) }))
	}
	return err
}

func (c *ncclCarrier) post(gpu int, letters []letter) error {
	for _, l := range letters {
		if l.d.ctx != c.contexts[gpu] {
			continue
		}
		post := c.library.Receive
		if l.to == l.Peer {
			post = c.library.Send
		}
		address, _ := l.d.address(l.Span, l.Span.Bytes) // begin has checked it
		if err := post(c.all.byGPU[gpu], address, l.Span.Bytes, c.plan.Seats[l.Peer], c.devices[gpu].stream); err != nil {
			return err
		}
	}
	return nil
}
