package remote

import (
	"errors"

	"github.com/xrepl-go/xrepl/internal/device"
)

// The questions to a device.
type (
	route   struct{ peer int }
	compile struct{ launch *device.Launch }
	prepare struct{ routine device.Routine }
	alloc   struct {
		handle   uint64
		bytes    int64
		onCredit bool // the client does not wait, so there is no reply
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
