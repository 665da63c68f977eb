package remote

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/queue"
)

// steps finds where the client's steps end: when every message has been queued at both its ends.
type steps struct {
	wanted    bool                  // some rank has a Collector and several devices, and so needs EndStep
	unmatched map[queue.Address]int // sends less receives
	begun     map[*outbox]bool      // the ranks that have a part in this step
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
