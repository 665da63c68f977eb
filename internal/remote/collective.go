package remote

import (
	"cmp"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/queue"
)

// Collector is a Carrier that works in steps of a whole rank, and may have collectives of its own.
type Collector interface {
	// EndStep follows the exchanges of a step, on a rank that has several devices. A device has one in a step at most.
	EndStep()
	// Collects and Collect are those of device.Collector.
	Collects() bool
	Collect(local int, c device.Collective)
}

// steps finds where the client's steps end: when every message has been queued at both its ends.
type steps struct {
	wanted    bool // by some rank
	collects  bool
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

func (d *proxy) Collects() bool {
	d.client.mu.Lock()
	defer d.client.mu.Unlock()
	return d.client.steps.collects
}

func (d *proxy) Collect(c device.Collective) { d.queue(&collect{c}) }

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
	collect struct{ collective device.Collective }
	clique  struct { // a question
		call device.CliqueCall
		name string
	}
)

func (*endStep) carryOut(r *rank, _ *served) {
	if collector, ok := r.carrier.(Collector); ok {
		collector.EndStep()
	}
}

func (c *collect) carryOut(r *rank, d *served) { r.carrier.(Collector).Collect(d.local, c.collective) }

func (c *clique) carryOut(r *rank, d *served) {
	answer, err := device.CliqueReply{}, fmt.Errorf("%s is %w", c.name, device.ErrNoJoiner)
	if j, ok := d.Device.(device.Joiner); ok {
		answer, err = j.Clique(c.call)
	}
	r.reply(reply{clique: &answer, failure: describe(err)})
}

// AgreeAll is Agree for a step of all devices of the job, once for each rank. It returns a failure if any rank has one.
func (p *Peers) AgreeAll(failure error) error {
	var first, others []device.Message
	if p.Rank() != 0 {
		first = []device.Message{{Peer: 0}}
	}
	for rank := 1; rank < p.Size() && p.Rank() == 0; rank++ {
		others = append(others, device.Message{Peer: p.First(rank)})
	}
	_, _, err := p.Agree(0, first, others, failure)
	_, _, verdict := p.Agree(0, others, first, err)
	return cmp.Or(err, verdict)
}
