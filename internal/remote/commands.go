package remote

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/queue"
)

// command is what the client has a rank do. One that is a question replies before it returns.
type command interface{ carryOut(r *rank, d *served) }

// noDevice stands in an order for the rank as a whole.
const noDevice = -1

// The questions to a rank as a whole.
type (
	// open opens devices beside those that are served, which stay if some rank refuses.
	open struct {
		spec   string
		memory int64
	}
	// connect serves those devices instead, with these IDs. Without any it closes them.
	connect struct{ firsts []int }
	shut    struct{}
)

func (c *open) carryOut(r *rank, _ *served) {
	var err error
	if r.opened, err = r.Open(&r.peers, c.spec, c.memory); len(r.opened) > MaxDevices {
		err = fmt.Errorf("a rank can serve %d devices, not %d; start more ranks", MaxDevices, len(r.opened))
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

// The questions to a device.
type (
	route   struct{ peer int }
	compile struct{ launch *device.Launch }
	prepare struct{ routine device.Routine }
	alloc   struct {
		handle   uint64
		bytes    int64
		onCredit bool // and then it is no question
	}
)

func (c *route) carryOut(r *rank, d *served) { r.reply(reply{number: int64(d.RouteFrom(c.peer))}) }

func (c *compile) carryOut(r *rank, d *served) {
	compiled, err := d.Compile(c.launch)
	r.reply(reply{compiled: compiled, failure: describe(err)})
}

func (c *prepare) carryOut(r *rank, d *served) {
	gatherer, has := d.Device.(device.Gatherer)
	if g, ok := c.routine.(device.Gather); ok && has && !gatherer.Gathers(g) {
		r.reply(reply{})
		return
	}
	scratch, compiled, err := d.Prepare(c.routine)
	r.reply(reply{number: scratch, compiled: compiled, gathers: true, failure: describe(err)})
}

func (c *alloc) carryOut(r *rank, d *served) {
	allocate := d.Alloc
	if c.onCredit {
		allocate = d.allocOnCredit
	}
	b, err := allocate(c.bytes)
	if err == nil {
		r.buffers[device.Buffer(c.handle)] = b
	}
	if c.onCredit {
		d.accepts(err)
	} else {
		r.reply(reply{number: d.credit(), noRoom: errors.Is(err, device.ErrNoRoom), failure: describe(err)})
	}
}

// The work of a device. Its peers have their IDs in the job, but for a wait's.
type (
	free   struct{ handle uint64 }
	upload struct {
		dst  device.Span
		data []byte
	}
	download struct { // and then a record, which is reported with the data
		src   device.Span
		bytes int
	}
	exchange struct{ sends, receives []device.Message }
	launch   struct {
		launch *device.Launch
		forked bool
	}
	join struct{}
	call struct {
		routine device.Routine
		scratch device.Buffer
	}
	record struct{}
	wait   struct {
		peer   int
		serial uint64
	}
	report struct{ serial uint64 }
)

func (c *free) carryOut(r *rank, d *served) {
	d.Free(r.buffer(device.Buffer(c.handle)))
	delete(r.buffers, device.Buffer(c.handle))
}

func (c *upload) carryOut(_ *rank, d *served) { d.Upload(c.dst, c.data) }

func (c *download) carryOut(r *rank, d *served) {
	data := make([]byte, c.bytes)
	d.Download(data, c.src)
	d.record()
	d.report(r, d.recorded, data)
}

// Every device first exchanges within its rank, and then with other ranks, so neither part waits for the other.
func (c *exchange) carryOut(r *rank, d *served) {
	split := func(messages []device.Message) (near, far []device.Message) {
		for _, m := range messages {
			if r.peers.RankOf(m.Peer) == r.peers.Rank() {
				m.Peer -= r.wire.first
				near = append(near, m)
			} else {
				far = append(far, m)
			}
		}
		return near, far
	}
	nearSends, farSends := split(c.sends)
	nearReceives, farReceives := split(c.receives)
	if len(nearSends)+len(nearReceives) > 0 {
		d.Exchange(nearSends, nearReceives)
	}
	if len(farSends)+len(farReceives) > 0 {
		r.carrier.Exchange(d.local, farSends, farReceives)
	}
}

// The client's cache may have had its answer from another device, so each readies its own work.
func (c *launch) carryOut(_ *rank, d *served) {
	switch _, err := d.Compile(c.launch); {
	case !d.accepts(err):
	case c.forked:
		d.Fork(c.launch)
	default:
		d.Launch(c.launch)
	}
}

func (c *call) carryOut(_ *rank, d *served) {
	if _, _, err := d.Prepare(c.routine); d.accepts(err) {
		d.Call(c.routine, c.scratch)
	}
}

func (*join) carryOut(_ *rank, d *served)     { d.Join() }
func (*record) carryOut(_ *rank, d *served)   { d.record() }
func (c *wait) carryOut(r *rank, d *served)   { d.Wait((*r.devices.Load())[c.peer].event(c.serial)) }
func (c *report) carryOut(r *rank, d *served) { d.report(r, c.serial, nil) }
