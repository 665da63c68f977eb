package remote

import (
	"cmp"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
)

// windowBytes is how far the client gets ahead of a device, in the memory that its commands take at the rank.
var windowBytes = 16 << 20

// commandBytes is roughly what a command takes there, beyond its encoding.
const commandBytes = 512

// firstWaitTag lies above the tags of callers.
const firstWaitTag = 1 << 63

// progress is what the client knows of a device's queue. Serials count its records and downloads.
// The rank reports on the events that it is asked about, in their order.
type progress struct {
	worked                  bool      // since the last record
	recorded, asked, passed uint64    // the latest serial that was recorded, inquired about, and reported
	claimed                 uint64    // the latest event that a peer waits for; the controller probably will not, and so does not ask ahead
	inquiries               []inquiry // those without a report yet, oldest first
	spent, ahead            int       // bytes of the window that commands have taken: since the last inquiry, and before the open ones
}

// inquiry is a request for a report on an event. The report frees the part of the window that was spent before it.
type inquiry struct {
	spent int
	dst   []byte // of a download
}

func (d *proxy) hasRoom() bool { return d.ahead < windowBytes }

func (d *proxy) record() uint64 {
	if d.worked && !d.closed {
		d.inquireAhead() // or else a wait for the last event would wait for this one, and the device would run dry
		d.worked, d.recorded = false, d.recorded+1
		d.client.put(d.to, d.local, &record{})
		d.client.marked = append(d.client.marked, d)
	}
	return d.recorded
}

// inquire asks for a report on an event, unless one is due on that or a later one.
func (d *proxy) inquire(serial uint64) {
	if serial > d.asked && !d.closed {
		d.client.put(d.to, d.local, &report{serial})
		d.addInquiry(serial, nil)
	}
}

// inquireAhead asks about the latest event before anybody waits for it. A wait for many devices then takes one round trip, not one for each.
func (d *proxy) inquireAhead() {
	if d.recorded > d.claimed {
		d.inquire(d.recorded)
	}
}

// expect notes the download that has just been queued.
func (d *proxy) expect(dst []byte) {
	d.worked, d.recorded, d.spent = false, d.recorded+1, d.spent+len(dst)
	d.addInquiry(d.recorded, dst)
}

func (d *proxy) addInquiry(serial uint64, dst []byte) {
	d.inquiries = append(d.inquiries, inquiry{d.spent, dst})
	d.asked, d.spent, d.ahead = serial, 0, d.ahead+d.spent
}

// hear takes the report on the oldest inquiry.
func (d *proxy) hear(r *reply) {
	copy(d.inquiries[0].dst, r.data)
	d.passed, d.ahead = r.passed, d.ahead-d.inquiries[0].spent
	d.inquiries[0], d.inquiries = inquiry{}, d.inquiries[1:]
	if r.failure != "" && d.failure == nil {
		d.failure = fmt.Errorf("%s, on rank %d: %s", d.info.Name, d.info.Rank, r.failure)
	}
}

func (d *proxy) Record() device.Event {
	d.client.mu.Lock()
	defer d.client.mu.Unlock()
	return device.Event{Device: d.info.ID, Serial: d.record()}
}

func (d *proxy) Finish(e device.Event) error {
	d.client.mu.Lock()
	defer d.client.mu.Unlock()
	d.inquire(e.Serial)
	err := d.client.await(func() bool { return d.passed >= e.Serial || d.closed })
	return cmp.Or(err, d.failure)
}

// Wait for another rank is an empty message, which follows all that the peer has queued so far. So it is a step of Exchange.
func (d *proxy) Wait(e device.Event) {
	c := d.client
	c.mu.Lock()
	peer, tag := c.devices[e.Device], firstWaitTag+c.waits
	peer.claimed, c.waits = max(peer.claimed, e.Serial), c.waits+1
	c.mu.Unlock()
	switch {
	case e.Serial == 0:
	case peer.to == d.to:
		d.queue(&wait{peer.local, e.Serial})
	default:
		peer.Exchange([]device.Message{{Peer: d.info.ID, Tag: tag}}, nil)
		d.Exchange(nil, []device.Message{{Peer: e.Device, Tag: tag}})
	}
}
