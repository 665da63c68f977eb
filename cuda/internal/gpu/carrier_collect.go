package gpu

import (
	"cmp"
	cancel "context"
	"slices"

	"github.com/xrepl-go/xrepl/cuda/internal/nccl"
	"github.com/xrepl-go/xrepl/internal/device"
)

// Collects reports whether each device of the job is a rank of NCCL's, for which it needs a GPU to itself.
func (c *ncclCarrier) Collects() bool { return c.plan.Size == len(c.plan.Seats) }

func (c *ncclCarrier) Collect(local int, g device.Group, call device.Collective) {
	d, first := c.devices[local], c.peers.First(c.peers.Rank())
	c.join(local, func(p *part, failure error) error {
		_, errIn := d.address(call.In, call.In.Bytes)
		_, errOut := d.address(call.Out, call.Out.Bytes)
		p.collective, p.group, p.failure = &call, g, cmp.Or(failure, errIn, errOut)
		return p.failure
	})
	awaited := func(id int) bool { return c.peers.RankOf(id) == c.peers.Rank() && c.next.parts[id-first] == nil }
	if g != nil && c.next != nil && !slices.ContainsFunc(g, awaited) {
		c.EndStep()
	}
}

// launchCollective has all members of a group take part, or else gives each the failure of one. Other devices go on.
func (c *ncclCarrier) launchCollective(parts []*part) error {
	members := slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return p.collective == nil })
	var failure error
	for _, p := range members {
		failure = cmp.Or(failure, p.failure)
	}
	g := members[0].group
	ranks := c.peers.RanksOf(g.Members(c.plan.Size))
	if failure = c.peers.AgreeAmong(ranks, failure); failure != nil {
		for _, p := range members {
			p.failure = failure
		}
		return nil
	}
	on, err := c.communicatorOf(g, ranks)
	if err != nil {
		return c.fatal(err)
	}
	return c.fatal(c.issue(cancel.Background(), on, func(gpu int) error {
		if d, call := c.devices[gpu], parts[gpu].collective; call != nil {
			return d.collect(c.library, on.byGPU[gpu], *call, d.stream)
		}
		return nil
	}))
}

// communicatorOf opens a group's communicator at its first call. It gets an id of its own, and is not split off,
// so that ranks outside the group need not take part.
func (c *ncclCarrier) communicatorOf(g device.Group, ranks []int) (_ communicator, err error) {
	if i := slices.IndexFunc(c.open, func(open communicator) bool { return slices.Equal(open.group, g) }); i >= 0 {
		return c.open[i], nil
	}
	var id nccl.ID
	if c.peers.Rank() == ranks[0] {
		if id, err = c.library.NewID(); err != nil {
			return communicator{}, err
		}
	}
	shared, err := c.peers.Spread(ranks, id[:])
	if err != nil {
		return communicator{}, err
	}
	return c.connect(g, nccl.ID(shared), len(g), func(id int) int { return slices.Index(g, id) })
}
