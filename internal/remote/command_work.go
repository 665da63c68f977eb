package remote

import "github.com/xrepl-go/xrepl/internal/device"

// The work of a device, which gets no reply. Peers have their IDs in the job, except that a wait has a local number.
type (
	free   struct{ handle uint64 }
	upload struct {
		dst  device.Span
		data []byte
	}
	download struct { // it counts as a record too, whose report brings the data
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

// The client asks only one device of a kind to compile a program, so the others do that here. So it is with a call.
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
