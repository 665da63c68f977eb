package gpu

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/remote"
	"github.com/xrepl-go/xrepl/internal/transport"
)

// carrier moves messages to and from other ranks by MPI.
type carrier struct {
	*group
	peers   *remote.Peers
	plan    transport.Plan
	network transport.AwareNetwork // the only way for an address on a GPU to reach MPI; nil unless that takes it
	docks   []dock                 // by device, if any message is staged
}

func (d *gpuDevice) UUID() string { return fmt.Sprintf("%x", d.ctx.about.UUID) }

func (d *gpuDevice) LoadNCCL() (version string, err error) {
	library, err := d.group.nccl()
	if err == nil {
		_, version = library.Describe()
	}
	return version, err
}

func (d *gpuDevice) Carrier(peers *remote.Peers, plan transport.Plan, network transport.AwareNetwork) (remote.Carrier, error) {
	c := &carrier{group: d.group, peers: peers, plan: plan, network: network}
	var err error
	if plan.Route == transport.Staged && peers.Size() > 1 || slices.Contains(plan.Seats, transport.NoSeat) {
		c.docks = make([]dock, len(c.devices))
		for i, d := range c.devices {
			err = cmp.Or(err, d.ctx.do(func() error { return c.docks[i].open(d) }))
		}
	}
	if plan.Route == transport.NCCL {
		return newNCCLCarrier(c, err)
	}
	if network != nil && err == nil {
		network.Within(c.contexts[0].enter) // any thread may drive MPI, whose copies need a context
	}
	return c, err
}

func (c *carrier) Name() string { return string(c.plan.Route) }

func (c *carrier) Close() error {
	if c.network != nil {
		c.network.Within(nil)
	}
	return nil
}

func (c *carrier) Exchange(local int, sends, receives []device.Message) {
	d := c.devices[local]
	d.queue.Always(func(failure error) error {
		out, in, err := c.begin(d, sends, receives, failure)
		if len(out)+len(in) > 0 {
			err = cmp.Or(err, c.fatal(c.postAll(d, out, in)))
		}
		return err
	})
}

// begin agrees on a step with the peers, and moves the messages that are staged. It returns the others, which
// must be moved whatever the error.
func (c *carrier) begin(d *gpuDevice, sends, receives []device.Message, failure error) (out, in []device.Message, err error) {
	staged := func(m device.Message) bool {
		return c.plan.Route == transport.Staged || c.plan.Seats[m.Peer] == transport.NoSeat
	}
	all := slices.Concat(sends, receives)
	for _, m := range all {
		_, err := d.address(m.Span, m.Span.Bytes)
		failure = cmp.Or(failure, err)
	}
	if c.plan.Route != transport.NCCL || slices.ContainsFunc(all, staged) { // MPI knows nothing of streams
		failure = cmp.Or(failure, d.driver.FinishStream(d.stream))
	}
	out, in, err = c.peers.Agree(d.info.ID, sends, receives, failure)
	out, stagedOut := sift(out, staged)
	in, stagedIn := sift(in, staged)
	if len(stagedOut)+len(stagedIn) > 0 {
		err = cmp.Or(err, c.fatal(c.docks[d.info.ID].move(c.peers, stagedOut, stagedIn)))
	}
	return out, in, err
}

// sift sorts messages by a test, and drops the empty ones.
func sift(messages []device.Message, test func(device.Message) bool) (failing, passing []device.Message) {
	for _, m := range messages {
		switch {
		case m.Span.Bytes == 0:
		case test(m):
			passing = append(passing, m)
		default:
			failing = append(failing, m)
		}
	}
	return failing, passing
}

// fatal ends the job at an error in the middle of a step, of which the peers can no longer be told.
func (c *carrier) fatal(err error) error {
	if err != nil {
		c.peers.Abandon(fmt.Errorf("%s has failed in the middle of an exchange: %w", c.plan.Route, err))
	}
	return err
}

// postAll has a CUDA-aware MPI move messages whose spans have been checked.
func (c *carrier) postAll(d *gpuDevice, out, in []device.Message) (err error) {
	var requests []remote.Request
	for i, m := range slices.Concat(in, out) {
		post, sending := c.network.ReceiveAt, i >= len(in)
		if sending {
			post = c.network.SendAt
		}
		rank, tag := c.peers.Channel(d.info.ID, m.Peer, sending)
		requests = append(requests, post(rank, tag, uintptr(m.Span.Buffer)+uintptr(m.Span.Offset), m.Span.Bytes))
	}
	for _, r := range requests {
		err = cmp.Or(err, r.Wait())
	}
	return err
}
