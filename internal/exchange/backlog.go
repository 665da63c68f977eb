package exchange

import "github.com/xrepl-go/xrepl/internal/device"

// longBacklog is the work, in the pacer's units, that is worth a wait of its own.
const longBacklog = 1 << 22

// Drain returns a wait for the work queued so far on those of the devices that may have much, or nil if
// none has. Any goroutine may call the wait. A failure is left to the next operation, so the wait reports none.
func (f *Fabric) Drain(devices []int) (wait func()) {
	var events []device.Event
	for _, id := range devices {
		if backlog := &f.backlogs[id-device.Host]; *backlog >= longBacklog {
			events, *backlog = append(events, f.Device(id).Record()), 0
		}
	}
	if events == nil {
		return nil
	}
	f.Budget.Anticipate()
	return func() {
		for _, e := range events {
			_ = f.Device(e.Device).Finish(e)
		}
	}
}

// queued notes work that a device has been given.
func (f *Fabric) queued(id int, work float64) {
	f.pacer.work += work
	f.backlogs[id-device.Host] += work
}

// Weigh tells the pacer how much work a routine of the batch is, in nodes of a kernel at one point each.
// The host then does not run far ahead of a loop of such routines.
func (b *Batch) Weigh(on int, work float64) {
	b.queue(func() { b.fabric.queued(on, launchWork+work) })
}
