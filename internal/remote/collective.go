package remote

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/queue"
)

// Collector is a Carrier that works in steps of a whole rank, and may have collectives of its own.
type Collector interface {
	// EndStep follows the exchanges of a step, on a rank that has several devices. A device has one in a step at most.
	EndStep()
	// Collects reports whether it has Collect, which is that of device.Collector, and ends its own step.
	Collects() bool
	Collect(local int, g device.Group, c device.Collective)
}

// steps finds where the client's steps end: when every message has been queued at both its ends.
type steps struct {
	wanted    bool                  // by some rank
	unmatched map[queue.Address]int // sends less receives
	begun     map[*outbox]bool
}

// note follows an exchange. The caller holds the lock.
func (s *steps) note(d *proxy, sends, receives []device.Message) {
	if s.unmatched == nil {
		s.unmatched, s.begun = map[queue.Address]int{}, map[*outbox]bool{}
	}
	count := func(a queue.Address, by int) {
		if s.unmatched[a] += by; s.unmatched[a] == 0 {
			delete(s.unmatched, a)
		}
	}
	for _, m := range sends {
		count(queue.Address{From: d.info.ID, To: m.Peer, Tag: m.Tag}, 1)
	}
	for _, m := range receives {
		count(queue.Address{From: m.Peer, To: d.info.ID, Tag: m.Tag}, -1)
	}
	if s.begun[d.to] = true; len(s.unmatched) == 0 {
		for to := range s.begun {
			d.client.put(to, noDevice, &endStep{})
		}
		clear(s.begun)
	}
}

func (d *proxy) Exchange(sends, receives []device.Message) {
	d.queueWith(&exchange{sends, receives}, func() {
		if s := &d.client.steps; s.wanted {
			s.note(d, sends, receives)
		}
	})
}

// groups has, for each device, the groups in which it has collected. It is nil if the carrier has no collectives.
type groups map[int][]device.Group

func (known groups) has(id int, g device.Group) bool {
	return g == nil || slices.ContainsFunc(known[id], func(other device.Group) bool { return slices.Equal(g, other) })
}

func (d *proxy) Collects(g device.Group) bool {
	d.client.mu.Lock()
	defer d.client.mu.Unlock()
	known := d.client.groups
	return known != nil && !slices.ContainsFunc(g, func(id int) bool { return len(known[id]) == device.MaxGroups && !known.has(id, g) })
}

func (d *proxy) Collect(g device.Group, c device.Collective) {
	d.queueWith(&collect{g, c}, func() {
		if known := d.client.groups; !known.has(d.info.ID, g) {
			known[d.info.ID] = append(known[d.info.ID], g)
		}
	})
}

func (d *proxy) Clique(call device.CliqueCall) (device.CliqueReply, error) {
	d.client.mu.Lock()
	defer d.client.mu.Unlock()
	answer, err := d.ask(&clique{call, d.info.Name})
	if err != nil {
		return device.CliqueReply{}, err
	}
	return *answer.clique, nil
}

type (
	endStep struct{}
	collect struct {
		group      device.Group
		collective device.Collective
	}
	clique struct { // a question
		call device.CliqueCall
		name string
	}
)

func (*endStep) carryOut(r *rank, _ *served) {
	if collector, ok := r.carrier.(Collector); ok {
		collector.EndStep()
	}
}

func (c *collect) carryOut(r *rank, d *served) {
	r.carrier.(Collector).Collect(d.local, c.group, c.collective)
}

func (c *clique) carryOut(r *rank, d *served) {
	answer, err := device.CliqueReply{}, fmt.Errorf("%s is %w", c.name, device.ErrNoJoiner)
	if j, ok := d.Device.(device.Joiner); ok {
		answer, err = j.Clique(c.call)
	}
	r.reply(reply{clique: &answer, failure: describe(err)})
}

// RanksOf returns the ranks that serve some devices, in order.
func (p *Peers) RanksOf(devices []int) []int {
	ranks := make([]int, len(devices))
	for i, id := range devices {
		ranks[i] = p.RankOf(id)
	}
	slices.Sort(ranks)
	return slices.Compact(ranks)
}

// AgreeAmong is Agree for a step of all devices of some ranks, once for each. It returns a failure if any of them has one.
func (p *Peers) AgreeAmong(ranks []int, failure error) error {
	var first, others []device.Message
	if p.Rank() != ranks[0] {
		first = []device.Message{{Peer: p.First(ranks[0])}}
	} else {
		for _, rank := range ranks[1:] {
			others = append(others, device.Message{Peer: p.First(rank)})
		}
	}
	_, _, err := p.Agree(0, first, others, failure)
	_, _, verdict := p.Agree(0, others, first, err)
	return cmp.Or(err, verdict)
}

// Spread returns what the first of some ranks has given. They must all call it, one call at a time.
func (p *Peers) Spread(ranks []int, packet []byte) (_ []byte, err error) {
	if p.Rank() != ranks[0] {
		return p.receive(ranks[0], gatherTag)
	}
	for _, rank := range ranks[1:] {
		err = cmp.Or(err, p.send(rank, gatherTag, packet))
	}
	return packet, err
}
