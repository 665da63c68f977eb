package remote

import (
	"cmp"
	"errors"
	"regexp"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/queue"
)

// The client does not wait for small buffers. So that the hardware cannot refuse one, the rank holds a reserve that it can
// give up, and grants a credit of half of it: a credit may be renewed while the last is still being spent.
const (
	reserveBytes = 16 << 20
	creditBytes  = reserveBytes / 2
)

// served is a real device, at its rank.
type served struct {
	device.Device
	local   int
	reports *queue.Queue // waits for events in their order, and tells the client
	reserve device.Buffer
	failure error // of a command that never reached the device

	events   [256]device.Event // the latest, by the client's serials
	recorded uint64
}

func (d *served) record() {
	d.recorded++
	d.events[d.recorded%uint64(len(d.events))] = d.Record()
}

// event returns the event of a serial. If that is too old to be kept, it returns the oldest that is:
// a wait for that one is longer, but still only for work that is already queued.
func (d *served) event(serial uint64) device.Event {
	kept := uint64(len(d.events))
	return d.events[(max(serial+kept, d.recorded+1)-kept)%kept]
}

// report tells the client when an event has passed.
func (d *served) report(r *rank, serial uint64, data []byte) {
	event, refusal := d.event(serial), d.failure
	d.reports.Submit(func() error {
		if err := cmp.Or(refusal, d.Finish(event)); err != nil {
			r.reply(reply{device: d.local, passed: serial, failure: describe(err)})
		} else {
			r.reply(reply{device: d.local, passed: serial, data: data})
		}
		return nil
	})
}

// accepts reports whether there is no error, and otherwise fails the device.
func (d *served) accepts(err error) bool {
	if err != nil && d.failure == nil {
		d.failure = err
		d.Free(0) // fails its queue too, and so those who receive from it
	}
	return err == nil
}

// allocOnCredit is Alloc for a buffer that the client already counts on.
func (d *served) allocOnCredit(bytes int64) (device.Buffer, error) {
	b, err := d.Alloc(bytes)
	if !errors.Is(err, device.ErrNoRoom) || d.reserve == 0 {
		return b, err
	}
	d.Free(d.reserve)
	d.reserve = 0
	_ = d.Finish(d.Record()) // a device that has failed still frees
	return d.Alloc(bytes)
}

// credit returns the bytes that the client may allocate without asking.
func (d *served) credit() int64 {
	if d.reserve == 0 {
		var err error
		if d.reserve, err = d.Alloc(reserveBytes); err != nil {
			return 0
		}
	}
	return creditBytes
}

// localName is how a device's errors begin. Its number means nothing outside its rank.
var localName = regexp.MustCompile(`^[a-z]+:\d+: `)

// describe returns an error as it crosses to another process, or "" for nil.
func describe(err error) string {
	if err == nil {
		return ""
	}
	return localName.ReplaceAllString(err.Error(), "")
}
