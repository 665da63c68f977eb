package faulty

import (
	"bytes"
	"sync"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/device"
)

// recoverable is what every device within one process is.
type recoverable interface {
	device.Device
	device.Recoverer
}

// Device is a real device whose commands may fail.
type Device struct {
	recoverable
	faults *Faults
	route  device.Route
	lost   atomic.Bool

	mu         sync.Mutex
	buffers    map[device.Buffer]int64
	held, peak int64
}

// Wrap returns a device that fails when f says so, and has no better route from its peers than the given one.
func (f *Faults) Wrap(original device.Device, route device.Route) *Device {
	return &Device{recoverable: original.(recoverable), faults: f, route: route, buffers: map[device.Buffer]int64{}}
}

// WithOptions returns d with the optional interfaces of the device that it wraps.
func (d *Device) WithOptions() device.Device {
	type cpu interface {
		device.Addressable
		device.Lender
	}
	type gpu interface {
		device.Gatherer
		device.Joiner
	}
	switch original := d.recoverable.(type) {
	case cpu:
		return struct {
			*Device
			cpu
		}{d, original}
	case gpu:
		return struct {
			*Device
			gpu
		}{d, original}
	}
	return d
}

// Held returns the bytes that are allocated, and the most that have been at once.
func (d *Device) Held() (now, peak int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.held, d.peak
}

// Lose makes the device fail for good, while it is idle.
func (d *Device) Lose() {
	d.lost.Store(true)
	d.fail()
}

// fail fails the real queue, which has no buffer 0.
func (d *Device) fail() { d.recoverable.Free(0) }

// refuses counts a command that returns an error, and reports whether it is to.
func (d *Device) refuses(command string) bool {
	manner, struck := d.faults.strikes(command, d)
	if struck && manner == ForGood {
		d.Lose()
	}
	return struck || d.lost.Load()
}

// queue counts a command that queues work. After a failure the device still gets it, since peers may wait for its answer.
func (d *Device) queue(command string, work func()) {
	switch manner, struck := d.faults.strikes(command, d); {
	case !struck:
	case manner == HalfWay:
		defer d.fail()
	case manner == ForGood:
		d.Lose()
	default:
		d.fail()
	}
	work()
}

// RouteFrom returns no better route than Wrap was given.
func (d *Device) RouteFrom(peer int) device.Route { return min(d.recoverable.RouteFrom(peer), d.route) }

// Alloc may fail, and otherwise returns a buffer of junk.
func (d *Device) Alloc(size int64) (device.Buffer, error) {
	if d.refuses("Alloc") {
		return 0, ErrInjected
	}
	b, err := d.recoverable.Alloc(size)
	if err != nil {
		return 0, err
	}
	d.recoverable.Upload(device.Span{Buffer: b, Bytes: size}, bytes.Repeat([]byte{0x5a}, int(size)))
	d.mu.Lock()
	defer d.mu.Unlock()
	d.buffers[b], d.held = size, d.held+size
	d.peak = max(d.peak, d.held)
	return b, nil
}

// Free never fails.
func (d *Device) Free(b device.Buffer) {
	d.recoverable.Free(b)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.held -= d.buffers[b]
	delete(d.buffers, b)
}

// Compile may fail.
func (d *Device) Compile(l *device.Launch) (int, error) {
	if d.refuses("Compile") {
		return 0, ErrInjected
	}
	return d.recoverable.Compile(l)
}

// Prepare may fail.
func (d *Device) Prepare(r device.Routine) (scratch int64, compiled int, err error) {
	if d.refuses("Prepare") {
		return 0, 0, ErrInjected
	}
	return d.recoverable.Prepare(r)
}

// Upload may fail the queue.
func (d *Device) Upload(dst device.Span, src []byte) {
	d.queue("Upload", func() { d.recoverable.Upload(dst, src) })
}

// Download may fail the queue.
func (d *Device) Download(dst []byte, src device.Span) {
	d.queue("Download", func() { d.recoverable.Download(dst, src) })
}

// Exchange may fail the queue.
func (d *Device) Exchange(sends, receives []device.Message) {
	d.queue("Exchange", func() { d.recoverable.Exchange(sends, receives) })
}

// Launch may fail the queue.
func (d *Device) Launch(l *device.Launch) { d.queue("Launch", func() { d.recoverable.Launch(l) }) }

// Fork may fail the queue.
func (d *Device) Fork(l *device.Launch) { d.queue("Fork", func() { d.recoverable.Fork(l) }) }

// Call may fail the queue.
func (d *Device) Call(r device.Routine, scratch device.Buffer) {
	d.queue("Call", func() { d.recoverable.Call(r, scratch) })
}

// OnFailure keeps the alarm back, unless failures come AtOnce.
func (d *Device) OnFailure(alarm func(error)) {
	d.recoverable.OnFailure(func(err error) {
		if d.faults.prompt() {
			alarm(err)
		}
	})
}

// Recover fails if the device is lost.
func (d *Device) Recover() error {
	if d.lost.Load() {
		return ErrInjected
	}
	return d.recoverable.Recover()
}
