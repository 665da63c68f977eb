package remote

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/queue"
)

// The questions to a rank as a whole. Devices open in two rounds, so that a refusal on one rank changes nothing on any.
type (
	// open opens new devices, and goes on serving the old ones.
	open struct {
		spec   string
		memory int64
	}
	// connect serves the new devices instead. firsts is that of Peers; with nil, it closes the new devices and keeps the old.
	connect struct{ firsts []int }
	// shut closes the devices that are served.
	shut struct{}
)

func (c *open) carryOut(r *rank, _ *served) {
	var err error
	if r.opened, err = r.Open(&r.peers, c.spec, c.memory); len(r.opened) > maxDevices {
		err = fmt.Errorf("a rank can serve %d devices, not %d; start more ranks", maxDevices, len(r.opened))
	}
	answer := reply{failure: describe(err)}
	for _, d := range r.opened {
		info := d.Info()
		info.Host = r.Host
		answer.infos = append(answer.infos, info)
		_, answer.gathers = d.(device.Gatherer)
	}
	r.reply(answer)
}

func (c *connect) carryOut(r *rank, _ *served) {
	opened := r.opened
	if r.opened = nil; c.firsts == nil {
		for _, d := range opened {
			_ = d.Close() // the refusal is what the user needs to hear
		}
		r.reply(reply{})
		return
	}
	errClosing, devices := r.closeDevices(), make([]*served, len(opened))
	for local, d := range opened {
		devices[local] = &served{Device: d, local: local, reports: queue.New("a report")}
	}
	r.devices.Store(&devices)
	r.peers.firsts, r.wire.first = c.firsts, c.firsts[r.peers.Rank()]
	carrier, err := r.Carrier(&r.peers, opened)
	answer := reply{failure: describe(cmp.Or(err, errClosing))}
	if err == nil {
		collector, ok := carrier.(Collector)
		r.carrier, answer.carrier = carrier, carrier.Name()
		answer.steps, answer.collects = ok && len(opened) > 1, ok && collector.Collects()
	}
	r.reply(answer)
}

func (*shut) carryOut(r *rank, _ *served) { r.reply(reply{failure: describe(r.closeDevices())}) }

func (r *rank) closeDevices() (err error) {
	devices := *r.devices.Load()
	for _, d := range devices {
		_, _ = d.Finish(d.Record()), d.reports.Close() // only a report tells of a failure of queued work
	}
	if r.carrier != nil {
		err = r.carrier.Close()
	}
	for _, d := range devices {
		err = errors.Join(err, d.Close())
	}
	r.devices.Store(new([]*served))
	r.carrier, r.peers.firsts = nil, nil
	clear(r.buffers)
	return err
}
