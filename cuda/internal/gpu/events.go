package gpu

import (
	"fmt"
	"sync"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/internal/device"
)

// marks is a ring of the driver's events. A device.Event is a serial of the queue: once that has
// passed, one of the marks follows its work on the stream.
type marks struct {
	recording sync.Mutex // keeps each Record's serials apart from the next one's
	recorded  uint64     // the serial of the latest Record

	mu     sync.Mutex
	ring   [64]mark
	count  int    // of all marks so far
	passed uint64 // the highest serial that is known to be done on the GPU
}

type mark struct {
	follows uint64 // the queue's serial just before its Record
	event   driver.Event
}

// add is work of the queue, which alone changes the ring.
func (m *marks) add(ctx *context, stream driver.Stream, follows uint64) error {
	place := &m.ring[m.count%len(m.ring)]
	event := place.event
	if err := ctx.record(&event, stream); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	*place = mark{follows, event}
	m.count++
	return nil
}

// find returns the event of a serial that the queue has passed, or zero if the GPU has too. For one that
// has left the ring it returns the oldest: that waits longer, but only for work already on the stream.
func (m *marks) find(serial uint64) (event driver.Event) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i := m.count - 1; serial > m.passed && i >= max(0, m.count-len(m.ring)); i-- {
		mark := m.ring[i%len(m.ring)]
		if event = mark.event; mark.follows < serial {
			break
		}
	}
	return event
}

func (m *marks) hasPassed(serial uint64) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return serial <= m.passed
}

func (m *marks) pass(serial uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.passed = max(m.passed, serial)
}

func (d *gpuDevice) Record() device.Event {
	d.marks.recording.Lock()
	defer d.marks.recording.Unlock()
	follows := d.queue.Record()
	if follows == d.marks.recorded || d.marks.hasPassed(follows) {
		return device.Event{Device: d.info.ID, Serial: follows}
	}
	d.marks.recorded = d.queue.Quick(func() error { return d.marks.add(d.ctx, d.stream, follows) })
	return device.Event{Device: d.info.ID, Serial: d.marks.recorded}
}

func (d *gpuDevice) Wait(e device.Event) {
	peer, err := d.group.member(e.Device)
	d.submit(err != nil || peer.queue.Passed(e.Serial), func() error {
		if err != nil {
			return err
		}
		// A stream that waits for an event not yet recorded waits for nothing.
		if err := peer.queue.Reached(e.Serial); err != nil {
			return err
		}
		if event := peer.marks.find(e.Serial); event != 0 {
			return d.driver.Wait(d.stream, event)
		}
		return nil
	})
}

func (d *gpuDevice) Finish(e device.Event) error {
	d.unawaited.Store(0)
	if err := d.queue.Finish(e.Serial); err != nil {
		return err
	}
	event := d.marks.find(e.Serial)
	if event == 0 {
		return nil
	}
	if err := d.ctx.do(func() error { return d.driver.FinishEvent(event) }); err != nil {
		d.ruin(err)
		d.queue.Submit(func() error { return err })
		return fmt.Errorf("%s: %w", d.info.Name, err)
	}
	d.marks.pass(e.Serial)
	return nil
}
