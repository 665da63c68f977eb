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
	comms   []nccl.Comm // by context. Their kernels run on the stream of its first device, which has the same number
	calling sync.Mutex  // keeps the watch out of NCCL during a step
	closed  chan struct{}
	next    *step // which has not got all its parts yet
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
	failure         error // before a collective
}

// newNCCLCarrier joins the communicator even after a failure, so that the other ranks do not wait for this one.
func newNCCLCarrier(base *carrier, failure error) (remote.Carrier, error) {
	c := &ncclCarrier{carrier: base, comms: make([]nccl.Comm, len(base.contexts)), closed: make(chan struct{})}
	c.library, _ = c.nccl() // LoadNCCL has succeeded
	patience, stop := cancel.WithTimeoutCause(cancel.Background(), connectingTime, fmt.Errorf("the ranks have not found each other within %v", connectingTime))
	defer stop()
	err := c.issue(patience, func(gpu int) error {
		return c.library.Join(&c.comms[gpu], c.plan.ID, c.plan.Size, c.plan.Seats[c.peers.First(c.peers.Rank())+gpu])
	})
	if err = cmp.Or(failure, err); err != nil {
		_ = c.release(c.library.Abort) // the first error says more
		return nil, err
	}
	go c.watch()
	return c, nil
}

// issue makes the calls of all GPUs as one group, and waits until they are on their streams.
func (c *ncclCarrier) issue(patience cancel.Context, calls func(gpu int) error) error {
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
		return nccl.Settle(patience, c.library, c.comms...)
	})
}

// onEachGPU leaves the first context current.
func (c *ncclCarrier) onEachGPU(f func(gpu int) error) (err error) {
	for gpu, ctx := range slices.Backward(c.contexts) {
		err = cmp.Or(err, ctx.enter(func() error { return f(gpu) }))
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
		if c.comms != nil {
			err = c.fatal(c.onEachGPU(func(gpu int) error {
				_, errNetwork := c.library.Settled(c.comms[gpu])
				_, errGPU := c.Driver.FreeMemory() // after a fault, every call of the driver repeats it
				return cmp.Or(errGPU, errNetwork)
			}))
		}
		c.calling.Unlock()
	}
}

func (c *ncclCarrier) Close() error {
	close(c.closed)
	return c.release(c.library.Destroy)
}

func (c *ncclCarrier) release(end func(nccl.Comm) error) error {
	c.calling.Lock()
	defer c.calling.Unlock()
	comms := c.comms
	c.comms = nil
	return c.onEachGPU(func(gpu int) error {
		if comms[gpu] == 0 {
			return nil
		}
		return end(comms[gpu])
	})
}

func (c *ncclCarrier) Exchange(local int, sends, receives []device.Message) {
	c.join(local, func(p *part, failure error) (err error) {
		p.sends, p.receives, err = c.begin(c.devices[local], sends, receives, failure)
		return err
	})
}

func (c *ncclCarrier) Collects() bool { return c.plan.Size == len(c.plan.Seats) }

func (c *ncclCarrier) Collect(local int, call device.Collective) {
	d := c.devices[local]
	c.join(local, func(p *part, failure error) error {
		_, errIn := d.address(call.In, call.In.Bytes)
		_, errOut := d.address(call.Out, call.Out.Bytes)
		p.collective, p.failure = &call, cmp.Or(failure, errIn, errOut)
		return p.failure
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
		return cmp.Or(err, s.err)
	})
}

func (c *ncclCarrier) EndStep() {
	for c.next != nil {
		c.join(slices.Index(c.next.parts, nil), func(*part, error) error { return nil })
	}
}

func (c *ncclCarrier) launch(parts []*part) error {
	if parts[0].collective == nil {
		return c.fatal(c.launchMessages(parts))
	}
	var failure error
	for _, p := range parts {
		failure = cmp.Or(failure, p.failure)
	}
	if err := c.peers.AgreeAll(failure); err != nil {
		return err
	}
	return c.fatal(c.issue(cancel.Background(), func(gpu int) error {
		d := c.devices[gpu]
		return d.collect(c.library, c.comms[gpu], *parts[gpu].collective, d.stream)
	}))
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
	if err := c.issue(cancel.Background(), func(gpu int) error { return c.post(gpu, letters) }); err != nil {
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
		if err := post(c.comms[gpu], address, l.Span.Bytes, c.plan.Seats[l.Peer], c.devices[gpu].stream); err != nil {
			return err
		}
	}
	return nil
}
